from hypothesis import given
from hypothesis import strategies as st

from missa.model.tree import ROOT, Tree


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(1, 4)), min_size=1, max_size=12))
def test_a_token_sees_exactly_its_ancestors(chains):
    tree = Tree()
    for parent, length in chains:
        tree.add([7] * length, 0, parent % (len(tree) + 1) - 1)
    for index, row in enumerate(tree.visible()):
        ancestors, node = set(), index
        while node != ROOT:
            ancestors.add(node)
            node = tree.parents[node]
        assert set(row.nonzero()[0]) == ancestors
        assert tree.positions[index] == len(ancestors) - 1
    assert (tree.visible(len(tree) - 1) == tree.visible()[-1:]).all()
