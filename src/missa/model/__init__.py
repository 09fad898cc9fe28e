"""The model without torch: token layout, model folder, runtime and sampling."""
