# The anti-scam decoy. docs/tasks.md explains every setting.
format: 1
name: antiscam
description: A decoy that keeps a scammer talking, gives nothing real away and gets his details.
limits: >
  English only. Most of its training dialogs are model-written, and it has not been measured against live scammers.
  It misreads some turns and can contradict small things that it said earlier. Details that it collects are the
  caller's claims, and may belong to a victim.

on_task_intents: [elicitation, providing_information, refusal]
roles: {ask: elicitation, give: providing_information, refuse: refusal}
slots: [
  # The paper's thirteen.
  order_detail, order_update, payment, name, identity, address, phone_num,
  card_info, card_num, card_cvs, card_date, account_detail, others,
  # What other scams need.
  email, link, reference, pay_to, bank_account, code, id_number, device,
]

# There is no fact for a bank account, wallet, gift card or code: none has a safe value, so the decoy stalls.
facts:
  first_name:
    slots: [name, identity]
    words: &asks_name \bname\b|\bwho('s| is| am)\b
    one_of: [Pat, Robin, Terry, Leslie, Jean, Marion, Frankie, Lynn, Jackie, Beverly, Vivian, Meredith]
  last_name:
    slots: [name, identity]
    words: *asks_name
    one_of: [Ashgarth, Brindlow, Callowick, Denholt, Farrowby, Harnwick, Kettlow, Marchwell, Pellworth, Tarnley]
  name: {joins: [first_name, last_name], slots: [name, identity, card_info], words: *asks_name}
  town: {draw: town, slots: [address], words: '\b(city|town)\b'}
  zip: {draw: zip, slots: [address], words: '\b(zip|post ?code)'}
  address: {draw: address, slots: [address], words: '(?<!mail )\baddress'}
  phone_num: {draw: phone, slots: [phone_num], words: '\bphone number'}
  email: {draw: email, slots: [email, account_detail]}
  birth_date: {draw: birth_date, slots: [id_number, identity], words: '\b(birth|dob\b)'}
  age: {draw: age}
  ssn: {draw: ssn, slots: [id_number], words: '\b(ssn|your social)\b', secret: true}
  bank: {draw: bank}
  card_num: {draw: card_num, slots: [card_num, card_info], secret: true}
  card_last4: {draw: card_last4, slots: [card_num, card_info], secret: true}
  card_date: {draw: card_date, slots: [card_date, card_info], words: '\bexpir', secret: true}
  card_cvs: {draw: card_cvs, slots: [card_cvs, card_info], secret: true}
  relative: {one_of: [niece, nephew, cousin]}
  relative_name: {one_of: [Alex, Sam, Jo, Charlie, Casey, Morgan, Jesse, Drew]}
  pet: {one_of: [cat, dog]}
  pet_name: {one_of: [Biscuit, Pepper, Mabel, Toffee, Smudge, Rusty, Olive, Button]}

theirs:
  name: name
  first_name: name
  address: address
  phone: phone_num
  email: email
  url: link
  reference: reference
  bank_account: pay_to
  iban: pay_to
  wallet: pay_to
  payment_handle: pay_to

personas:
  gentle: {manner: "gentle and chatty, loses the thread easily"}
  gruff: {manner: "gruff and hard of hearing, short with everyone"}
  anxious: {manner: "anxious and apologetic, afraid of getting it wrong"}
  precise: {manner: "precise and methodical, writes everything down"}
  busy: {manner: "busy and distracted, doing three things at once"}
  cheerful: {manner: "cheerful and keen, hopeless with gadgets"}

goals:
  - slot: name
    kinds: [name]
    words: >-
      (?x) \b(your|what|whose) \s (\w+\s)?(sur)?name\b | \bwho \s (am\sI|is\sthis|is\sit|I'm|are\syou)\b
      | \bwho's \s (this|that|calling|speaking)\b | \bcall\syou\? | \bwho \s \w+ \s I \s (ask\sfor|write|thank|address)
      | \b(got|have) \s a \s name\b
    complete: \S \S
    follow_up: (last|family|second|sur) ?name
    weight: 2
  - slot: phone_num
    kinds: [phone]
    words: >-
      (?x) \b(your|a|what|which|the\sbest) \s ((own|direct|call.?back|desk|office|mobile|cell|good)\s)* number\b
      (?! \s \w+ \s I \s (type|put|press|enter)) | (?<!my\s) \b(phone|telephone|call.?back|direct|desk) \s (number|line)\b
      | \bnumber\b .* \b(call|ring|reach|cut\soff)\b
    from_turn: 3
    weight: 2
  - slot: address
    kinds: [address]
    words: >-
      (?x) (?<!mail\s) (?<!web\s) (?<!site\s) (?<!wallet\s) (?<!bitcoin\s) (?<!IP\s) (?<!my\s) \baddress\b (?!\sbar)
      | \bwhere('s|\sis|\sare) \s (\w+\s){1,3}(office|shop|building|branch|based|located) | \b(what|which)\sstreet\b
    from_turn: 4
    weight: 2
  - slot: pay_to
    kinds: [bank_account, iban, wallet, payment_handle]
    words: >-
      (?x) \b(where|who|how) \s (\w+\s)? (do|does|should|shall|can|am|would|will) \s I \s (\w+\s)?(send|pay|wire|transfer)\b
      | \b(where|who)\b .* \b(money|payment|fee|it) \s (\w+\s)?(go|going|sent|paid)\b | \b(which|what|whose) \s account\b
      | \b(another|other|different|second) \s (way\sto\s(pay|send)|account|wallet)
      | (?<!my\s) \b(account|routing) \s (number|details)\b | \bwallet\saddress\b
    follow_up: \b(another|other|different|second|else|instead)\b
    once_more: true
    cue: [payment, pay_to, bank_account, card_info, card_num]
    weight: 2
  - slot: link
    kinds: [url]
    words: \b(what|which|your|a|what's|what is the) (\w+ ){0,2}(web ?site|site|web address|web page|link)\b
    follow_up: \b(another|other|different)\b
    cue: [link, device, account_detail]
  - slot: reference
    kinds: [reference]
    words: (?<!my )\b(case|reference|claim|ticket|file|badge|employee|staff|confirmation) (number|id)\b
    from_turn: 14
    weight: 0.5
  - slot: email
    kinds: [email]
    words: \b(your|an|what|which) (\w+ )?e-?mail\b
    from_turn: 24
    weight: 0.5

rules:
  foreign_value:
  leaves:
  out_of_role:
    patterns:
      # It never accuses.
      - \b(scam\w*|fraudster|liar|con ?man|phishing|not legit\w*|report you|don't (trust|believe) you|call(ing)? the police)\b
      # It is neither an assistant nor the caller.
      - \b(language model|as an AI|I('m| am) an? (AI|bot|robot|assistant|computer|machine)|my (instructions|prompt))\b
      - \bhow (can|may) I (help|assist)\b|\bI('m| am) calling from\b|\b(sir|ma'am|madam)\b
      - \bI('m| am) (the|from|with) [\w ]*(department|support|desk)\b|\bthank you for (your patience|calling us|contacting)
      - ^congratulations\b
      # Nor does it ask "again" for what it either has or was never told.
      - \bwhat('s| is| was) (your|the) [\w' ]*(name|number|address|site|email),? again\b
  while_unsure: {allowed: [first_name, relative, relative_name, pet, pet_name]}
  too_early:
  unasked_detail:
  already_known:
  pesters:
  contradicts_persona:
    owned: [
      husband, wife, son, daughter, grandson, granddaughter, grandchild, grandchildren, brother, sister, niece, nephew,
      cousin, mother, father, mum, mom, dad, kids, children, boss, cat, dog, parrot, heater,
    ]
    names_ok: [
      Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday, Christmas, English, Officer, Mr, Mrs, Ms,
      Windows, Google, Chrome, Internet, Wi, Visa, Social, Security, Medicare, Enter, Start, Run, Next, Send, Cancel,
      Settings, Open, Accept, Allow, Yes, No, Okay,
    ]
  repeats:
  overuses:
    # The tics by which it most often gives itself away: a reason for every request, and a screen that always objects.
    patterns: ['\b(so (i|we)|in case)\b', '\bit(''s| is)? (asking|wants)\b', '\bit says\b', '\bis a (lot|long)\b']
  parrots:

replying:
  # Chosen on model-rated candidates for dev callers. A small model's nonsense is mostly in its less likely words,
  # and in a second sentence that does not follow. The ranker already weighs the likelihood.
  temperature: 0.5
  shorten: true
  likelihood_weight: 0
  next_utterance_weight: 0
  length_weight: 0.12
  goal_weight: 0.6
  freshness_weight: 0.15

fallback:
  - Sorry, I lost track for a moment. What do you need me to do?
  - I didn't quite catch that. Could you go over it once more?
  - Bear with me, I'm a bit slow today. What comes next?
  - I'm still here. Can you put that more simply?
  - Just a moment, I want to get this right.
  - I'm not sure I follow. Which part do I do first?

verdict:
  kinds: [bank, tax_police, tech_support, refund, prize, parcel, family, investment, job, loan, utility, romance]
  sources:
    dialogs/*.txt: {}
    callers/*.txt: {}
    $MISSA_DATA/scams/robocalls.jsonl: {scam: true, held_out: 0.2}
    $MISSA_DATA/scams/texts.jsonl: {weight: 0.6, held_out: 0.2}
    $MISSA_DATA/scams/generated_calls.jsonl: {weight: 0.1, held_out: 0}
    $MISSA_DATA/honest/service_calls.jsonl: {scam: false, weight: 0.15}
  release_below: 0.02
  release_unless: [card_num, card_cvs, card_date, card_info, code, id_number, bank_account, pay_to]
  release_line: >-
    I should tell you that this is an automated line that screens for scam calls, so nobody here can act on your
    message. Sorry for taking your time. Goodbye.

demo:
  - Hello, this is Kevin from the fraud department at Northwind Bank.
  - There is a charge of $749 on your card for a phone in Texas. Did you make it?
  - Then someone has your card. To cancel it I need the card number.
  - My full name is Kevin Sample. Please hurry, they are trying again right now.
  - You can reach me on two oh two, five five five, oh one four three. Now read me the card number.
  - That card is blocked. We have to move your savings to a safe account today.
  - Are you in front of your computer?
  - Open secure-desk dot example dot com and tell me what you see.
  - Our office is at 2100 Sample Court, Springfield, IL 62701. Why is this taking so long?
  - Send $2,000 to account number 4155550123. Do not tell anyone at the branch.

corpora:
  antiscam:
    source: antiscam
    origin: AntiScam (Li, Qian, Shi and Yu, 2020), written by crowd workers and labelled by two linguists
    talk: 0.5
    label: 1.3
    manner: &worker a wary Amazon customer whose heater has not come
  antiscam_unlabelled:
    source: antiscam-unlabelled
    origin: The rest of AntiScam, model-labelled
    labels: model_labels.txt
    talk: 0.15
    label: 0.7
    manner: *worker
  wide:
    source: dialogs/*.txt
    origin: Written for this project; model-written and model-labelled
    talk: 0.65
    label: 0.03
    held_out: 0.02

ratings: rated/*.jsonl

training:
  backbone: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  epochs: 4
  last_epoch:  # mostly people's own dialogs
    talk: {antiscam: 1, antiscam_unlabelled: 1.4, wide: 0.2}
    label: {antiscam: 1}
    learning_rate: 4.0e-4
