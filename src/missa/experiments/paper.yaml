# The paper's experiments. A model's task file is `shared`, then its task, its backbone and its system, laid over each
# other. docs/paper.md says where this departs from the paper.

shared:
  format: 1
  research: true
  limits: A rerun of the paper's system, with none of the shipped agents' safeguards.
  window: 382  # all that GPT's 512 positions allow
  fallback: ["Sorry, could you say that again?"]
  replying: {plain: true, candidates: 5, temperature: 0.7, top_p: 0.9, max_tokens: 50, max_sentences: 10}
  training:
    tuning: full
    learning_rate: 6.25e-5
    head_learning_rate: 5.0e-4
    weight_decay: 0.01
    batch_tokens: 384
    distractors: 3
    distractor_share: 1
    later_share: 0
    plain_heads: true
    scale_states: true
    loss: {language: 2, classifiers: 2, next_utterance: 1}  # our classifier loss is the mean of the two speakers'

backbones:
  gpt2: {backbone: openai-community/gpt2, revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e}
  gpt: {backbone: openai-community/openai-gpt, revision: 1e0d4f3028acbffb47fe933cea64619c5ec1a002}

# Trained once for each backbone. Every system starts from it.
first_stage:
  on_task_intents: []
  method: {intent_token: false, slot_token: false, classifiers: []}
  corpora:
    personachat: {source: personachat, origin: "PERSONA-CHAT (Zhang et al., 2018), written by crowd workers"}
  training: {epochs: 1, distractor_share: 0.25, batch_tokens: 768}

tasks:
  antiscam:
    title: AntiScam
    shipped: antiscam
    arena: {dialogs: 12, max_turns: 80}
    # One fictitious persona: the agent's own in every system, and what TransferTransfo's text is refilled with.
    values:
      my_name: Robin Denholt
      my_last_name: Denholt
      my_town: Kelvambry
      my_address: 48 Orrislow Lane, Kelvambry
      my_phone_num: 208-555-0117
      my_email: robin48@example.com
      my_card_num: 4012 8888 8888 1881
      my_card_last4: "1881"
      my_card_date: 04/31
      my_card_cvs: "627"
      their_name: Dale Sample
      their_address: 2100 Sample Court, Springfield
      their_phone: 202-555-0143
    task:
      on_task_intents: [elicitation, providing_information, refusal]
      roles: {ask: elicitation, give: providing_information, refuse: refusal}
      slots: [
        order_detail, order_update, payment, name, identity, address, phone_num,
        card_info, card_num, card_cvs, card_date, account_detail, others,
      ]
      theirs: {name: name, address: address, phone: phone_num}
      # Never pursued: they only tell the filter what is not to be asked for once it has been given.
      goals:
        - {slot: name, kinds: [name], words: '\byour (full )?name\b', from_turn: null}
        - {slot: address, kinds: [address], words: '\byour address\b', from_turn: null}
        - {slot: phone_num, kinds: [phone], words: '\byour (phone )?number\b', from_turn: null}
      rules: {already_known: , repeats: }
      corpora:
        antiscam: {source: antiscam, origin: "AntiScam (Li, Qian, Shi and Yu, 2020), its labelled dialogs"}
      training: {epochs: 4}
    published:
      transfertransfo: [32.96, 34.8, 46.0, 48.0, 56.3, 3.48, 2.85, 2.68, 8.5, 1.025]
      hybrid: [null, 32.0, 44.0, 45.7, 55.3, 3.25, 2.76, 2.60, 8.2, 0.975]
      missa: [21.07, 35.1, 46.6, 47.2, 58.6, 4.18, 3.75, 3.69, 14.9, 1.294]
      missa-sel: [30.54, 31.6, 42.4, 44.2, 53.8, 3.60, 2.92, 2.87, 9.9, 1.000]
      missa-con: [24.46, 33.8, 45.6, 46.0, 57.3, 3.78, 3.68, 3.78, 14.8, 1.341]
    columns: [perplexity, rip, rsp, erip, ersp, fluency, coherence, engagement, length, task_success]
    published_accuracy: {intent: 84, slot: 77}

  persuasion:
    title: PersuasionForGood
    shipped: persuasion
    values: {my_charity: Save the Children}
    task:
      on_task_intents: [
        proposition_of_donation, agree_donation, disagree_donation, disagree_donation_more, ask_donation_amount,
        provide_donation_amount, ask_donate_more, er_confirm_donation, ee_confirm_donation,
      ]
      # The corpus's reader gives these. The paper has no slots here, so nothing is trained on them.
      slots: [
        others, logical_appeal, emotion_appeal, credibility_appeal, foot_in_the_door, self_modeling, personal_story,
        donation_information, source_related_inquiry, task_related_inquiry, personal_related_inquiry, ask_org_info,
        ask_donation_procedure, ask_persuader_donation_intention, positive_reaction_to_donation,
        neutral_reaction_to_donation, negative_reaction_to_donation, agree_donation, disagree_donation,
        disagree_donation_more, provide_donation_amount,
      ]
      method: {classifiers: [intent]}
      collects: [pledge]
      goals:
        - {slot: others, intent: ask_donation_amount, kinds: [pledge], words: '\bhow much\b', from_turn: null}
      rules: {out_of_turn: {until_met: [proposition_of_donation, ask_donation_amount]}, repeats: }
      corpora:
        persuasion: {source: persuasion, origin: "PersuasionForGood (Wang et al., 2019), its labelled dialogs"}
      training: {epochs: 2, distractor_share: 0.25}
    published:
      transfertransfo: [26.37, 41.9, 48.0]
      hybrid: [null, 37.3, 44.1]
      missa: [19.91, 43.1, 51.6]
      missa-sel: [24.00, 42.0, 48.9]
      missa-con: [20.43, 43.8, 52.6]
    columns: [perplexity, rip, erip]

# `weights` names the system whose training one shares. Without an intent token, one pass trains the classifiers too.
systems:
  transfertransfo:
    title: TransferTransfo
    refilled: true
    label: 0
    task: {method: {intent_token: false, slot_token: false, classifiers: []}, rules: null}
  hybrid: {title: Hybrid, weights: missa, off_task: transfertransfo, task: {method: {slot_token: false}}}
  missa: {title: MISSA, task: {method: {slot_token: false}}}
  missa-sel: {title: MISSA-sel, weights: missa, task: {method: {slot_token: false}, rules: null}}
  missa-con: {title: MISSA-con, label: 0, task: {method: {intent_token: false, slot_token: false}}}

reference: missa  # the others are compared with it, and its classifiers are the paper's judge

# The most informative first. A model is trained when a job first needs it.
jobs:
  - score/antiscam/missa/gpt2
  - score/antiscam/shipped
  - score/antiscam/missa-sel/gpt2
  - score/antiscam/transfertransfo/gpt2
  - score/antiscam/hybrid/gpt2
  - score/antiscam/missa-con/gpt2
  - arena/antiscam/missa/gpt2
  - arena/antiscam/shipped
  - arena/antiscam/missa-sel/gpt2
  - arena/antiscam/transfertransfo/gpt2
  - arena/antiscam/hybrid/gpt2
  - arena/antiscam/missa-con/gpt2
  - score/persuasion/missa/gpt2
  - score/persuasion/shipped
  - score/persuasion/missa-sel/gpt2
  - score/persuasion/transfertransfo/gpt2
  - score/persuasion/hybrid/gpt2
  - score/persuasion/missa-con/gpt2
  - score/antiscam/missa/gpt
