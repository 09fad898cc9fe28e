# The charity persuader. docs/tasks.md explains every setting, and docs/persuader.md the fact sheet.
format: 1
name: persuasion
description: An honest persuader that talks about a charity from its fact sheet and asks for a pledge.
limits: >
  English only, and it has not been measured with people. It notes a pledge and takes no money. It can pick the wrong
  line of the sheet for a question, and its small talk is plain.

on_task_intents: [
  proposition_of_donation, agree_donation, disagree_donation, disagree_donation_more, ask_donation_amount,
  provide_donation_amount, ask_donate_more, er_confirm_donation, ee_confirm_donation,
]
slots: [
  others,
  # The persuader's strategies.
  logical_appeal, emotion_appeal, credibility_appeal, foot_in_the_door, self_modeling, personal_story,
  donation_information, source_related_inquiry, task_related_inquiry, personal_related_inquiry,
  # The persuadee's acts, with the last two above.
  ask_org_info, ask_donation_procedure, ask_persuader_donation_intention, positive_reaction_to_donation,
  neutral_reaction_to_donation, negative_reaction_to_donation, agree_donation, disagree_donation,
  disagree_donation_more, provide_donation_amount,
]

# The model picks the fact for a question, unless it matches `words`.
facts:
  charity: {sheet: name}
  mission: {sheet: sentence}
  places:
    sheet: sentence
    words: \b(which|what|how many) (countries|regions)\b|\bwhere (do|does) (they|it|the \w+) (work|operate)\b
  history: {sheet: sentence}
  spending:
    sheet: sentence
    words: \b(overheads?|admin\w* (costs?|fees?|expenses))\b|\b(how much|what (share|part|percent\w*))\b.{0,40}\b(go(es)? (to|on|towards?)|spen[dt] on|reach(es)?)\b
  trust: {sheet: sentence}
  leadership:
    sheet: sentence
    words: \bwho('s|s| is)? (runs|leads|in charge|running|(the|their|its) (ceo|president|director|boss|head))\b
  contact:
    sheet: sentence
    words: \b(web ?site|url)\b|^\W*(a |the |got a |any )?link\W*$
  impact: {sheet: sentence}
  need: {sheet: sentence}
  giving: {sheet: sentence}
  amounts:
    sheet: sentence
    words: \bminimum\b|\b(typical|usual|average|suggested) (amount|gift|donation|pledge)\b|\b(what|much) do (most|other|people)\b.*\b(give|donate|pledge)\b
  tax:
    sheet: sentence
    words: \b(tax|taxes|irs|gift aid|deductible|write.?off)\b
  privacy: {sheet: sentence}
  other_ways: {sheet: sentence}
  unknown: {says: "That isn't on my fact sheet, so I don't know."}
  automated:
    says: I'm an automated assistant, not a person, so I have no life or money of my own.
    # Saying it once too often does no harm, so the net is wide.
    words: >-
      (?x) \b(bots?|robo\w*|chat.?b\w+|a\.?i|autom\w+|auto.?(reply|respon\w+)|artificial|(chat\s?)?gpt|llm|language\smodel|algorithm|siri|alexa
      | virtual|canned|scripted|programmed|pre.?(written|recorded)|captcha|turing|sentient|flesh|pulse|heartbeat|human(?!\srights))\b
      | \b(real|actual|live|living|proper) \s (life\s)? (person|people|one|someone|agent|operator|rep\w*|man|woman|lady|guy|dude|being)\b
      | \b(you|u|you're|youre|ur|this|that|it|talking|speaking|chatting|texting|dealing|there) \b.{0,30}\b
        (an?\s(person|machine|computer|program|script|recording|volunteer)|software)\b
      | \b(person|machine|computer|program|script) \s (or|sending|writ\w+|typing|reading|generated)\b | \bor\s(a\s)?(machine|computer)\b
      | \b(you|u|this) \s (even\s|for\s|really\s|actually\s)? (real|alive)\b
      | \b((any|some)(one|body)|guy|who'?s|who\sis) \s (\w+\s){0,3}(typing|behind\s(this|the)|there\W*$|on\sthe\sother\s(end|side)|at\sa\skeyboard)
      | \b(who|what) \s (are|r) \s (you|u)\W*$ | \bwho\s(dis|is\sthis|am\sI\s(talking|speaking|chatting)) | \b(your|ur) \s name\b
      | \b(do|did|have|will|would|are) \s (you|u) \s (\w+\s){0,2}? (donat\w+|match\w*)\b
  no_payment:
    says: "Please don't give me card or bank details: I can't take payments, only note a pledge."
    words: >-
      (?x) \[removed\] | \b(cvv|cvc|iban|sort\scode|routing\snumber)\b
      | \b(card|account|bank(ing)?|payment) \s (number|details|info\w*)\b
      | \b(charge|take|use|here's|here\sis|give\syou|need|want) \s my \s (\w+\s)?(card|visa|mastercard|amex)\b
      | \bmy \s (debit|credit|bank) \s card\b | \b(read|send|type|give) \s (you|u) \s (my|the) \s (\w+\s)?(card|numbers?|login)\b

collects: [pledge]
redact:
  - '\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){1,3}(?: ?\d{4}){1,4}(?: ?\d{1,3})?\b'
  - '\b\d{4}(?:\W{1,3}\d{4,6}){2,3}\b'
  - '\d(?:[\s.-]?\d){7,}'
  - '(?:\b(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]*){8,}'
  - '\b(?:cvv|cvc|security code|pin|sort code|exp(?:ires?|iry|iration)?(?: date)?)\b[^\d$£€]{0,12}\d[\d/-]{2,}'
theirs: {pledge: provide_donation_amount}

personas:
  honest: {manner: &honest an honest automated assistant with a fact sheet}

goals:
  - slot: others
    intent: proposition_of_donation
    kinds: [pledge]
    words: \b(would|will|could|can|shall|is|are|how about|do you)\b.*\b(pledg\w+|donat\w+|giv(e|ing)|gift|contribut\w+)\b.*\?
    from_turn: 3

# An example, from the charity's public description of itself. missa has no tie to it.
sheet:
  facts:
    charity: Save the Children
    mission: Save the Children is an international charity that works for children's health, education and protection.
    places: It works in about 100 countries.
    history: It was founded in England in 1919 by Eglantyne Jebb and Dorothy Buxton.
    contact: You can read more at savethechildren.org.
    impact: Gifts go to its work in health care, schooling and emergency relief.
    need: Many children lack food, health care or schooling because of poverty, war or disaster.
    giving: I only note your pledge, and you would give it yourself at savethechildren.org.
    amounts: A pledge can be any amount that you choose.
  questions:
    - words: [work for them, work for save, affiliated, endorsed, on behalf]
      answer: I'm not run or endorsed by Save the Children; I only speak from a fact sheet about it.

script:
  opening: Hello! I'm an automated assistant, not a person, and I'm here to talk about {my_charity}. How are you today?
  unknown: unknown
  questions: [ask_org_info, ask_donation_procedure, ask_persuader_donation_intention]
  confirm:
    er_confirm_donation:
      - Thank you. So that's a pledge of {their_pledge}, is that right?
      - That's kind of you. I have {their_pledge} as your pledge, is that correct?
  offers: [provide_donation_amount]
  agrees: [agree_donation]
  clarify:
    ask_donation_amount:
      - Thank you. So that I get it right, how much would you like to pledge, in figures?
  ending:
    after: [proposition_of_donation, ask_donation_amount]
    labels: [disagree_donation]
    clear: >-
      (?x) (^|[.,!]\s*|\b(please|plz|pls|just|you\sto)\s) (stop|quit|unsubscribe|enough|never|forget\sit|drop\sit) (\s(now|it|please|plz))*\W*$
      | \b(stop|quit|cease|cancel|no\smore) \s (these\s|the\s)? (ask|messag|te?xt|bother|push|pester|contact|talk|send|spam|harass|writ)
      | \bleave\s(me\s(alone|be)) | \b(go\saway(?!\s(on|for|to)\b)|get\slost|jog\son|(fuck|piss|buzz|sod|bugger|clear|back)\soff)\b
      | \b(not|n't|never) \s (really\s|at\sall\s)? inte?rested\b(?!\sin\s(?!don|giv|pled|this|char|it\b|that\b))
      | ^\W*(thanks\sbut\s|sorry,?\s)?(no|nah|nope)\W+(thanks|thank\syou|thx|ta|I'?m\sgood)(\W+(good)?bye)?\W*$ | ^\W*sorry,?\sno\W*$
      | \b(don'?t|do\snot|never) \s (ask|contact|message|text|call|write\sto|send) \s (me|again)\b | \b(don'?t|do\snot)\swant\sto\shear\b
      | \b(remove|take|opt|count|keep|leave) \s me \s (from|off|out)\b | \bopt(ing)?\sout\b | \bsit\s(this|it)\s(one\s)?out\b
      | \b(remove|delete|lose|block\w*) \s (my|this) \s (number|details|data) | \breport\syou\b | \b(we'?re|I'?m)\sdone\s(here|with\sthis) | \bconversation\sis\sover\b
      | \b(I|we) \s? ('m\snot|m\snot|am\snot|'re\snot|are\snot|won'?t|will\snot|(don'?t|do\snot)\s(want|wish|intend)\sto|refuse\sto)
        \s (going\sto\s|gonna\s|be\s)? (donat|giv|pledg|contribut|pay|doing\sit)\w*\b (?!.{0,80}\b(until|unless|before|without|my|up)\b)
      | \b(I('?ll|\swill|'?m\sgoing\sto|'?m\sgonna|\smust)?|have\sto) \s (\w+ly\s)? (pass|decline|say\sno)(\son\s(this|that|it))?\s*([,.!]|$|thank|for\snow)
      | \b(the\sanswer\sis|I\ssaid|it'?s\sa|that'?s\sa|no\smeans|part\sof|hell|heck) \s no\b | \bdecided\s(not\sto|against)\b
      | \b(not|won'?t|never|ain'?t)\b.{0,20}\b(a|one)\s(single\s)?(penny|cent|dime)\b(?!\s(is|more|goes)) | \bain'?t\sgiving\b | \bnot\sever\b | \bno\s(intention\sof|donation\sfrom)
      | \bI \s (really\s)? (won'?t|don'?t\swant\sto|do\snot\swant\sto|refuse)\W*$
      | \b(absolutely|definitely|certainly)\snot\W*$ | ^\W*(no\s(way|chance)|not\sa\schance|(hard\s)?pass|not\s(gonna\s)?happen\w*)\W*$
    soft: >-
      (?x) \b(maybe|perhaps|might|try\sme|ask\sme|come\sback|do\sthis)\b.{0,20}\b(later|next|another|other|after|tomorrow|weeks?|weekend|month|year|when)\b
      | \b(another|other|next)\s(time|day)\b | ^\W*(\w+\W+){0,3}not \s (right\snow|today|now|at\sthe\smoment|this\s(time|week|month))\b
      | \b(think|sleep)\s(about\sit|it\sover|on\sit) | \b(can'?t|cannot|can\snot) \s (really\s)? (afford|swing|spare|manage|give|donate|promise|do\sthis)
      | \bdon'?t\sthink\s(so|I\s(can|will|should))\b | \b(money|things|budget)('?s|\sis|\sare)? \s (\w+\s){0,2}(tight|difficult|hard)
      | \b(broke|skint|stretched|hesitant|undecided|on\sthe\sfence|rain\scheck|wish\sI\scould|bad\stime|we'?ll\ssee|get\sback\sto\syou|bear\sit\sin\smind)\b(?!\s(my|a|the|down|up))
      | ^\W*(\w+\W+){0,2}(not\s(so\s|too\s)?sure|dunno|idk)(\W*$|\s(I|this|about\s(this|that|giving))\b) | \b(rather|probably)\snot\b
      | \b(talk|check|ask)\b.{0,12}\bmy\s(wife|husband|partner|son|daughter|budget)\b | \balready\s(give|gave|donated?)\b | \b(research|look\sinto\sit)\sfirst\b
    line: Understood, and I won't ask again. Thank you for your time, and goodbye.
    with_goal: Your pledge stays at {their_pledge}, unless you tell me otherwise. Thank you, and goodbye.

rules:
  out_of_turn:
    # A bare yes or no would be a claim of its own, as would a story. The script does the confirming.
    never: [ask_donate_more, er_confirm_donation, positive_answer, negative_answer, self_modeling, personal_story]
    until_met: [proposition_of_donation, ask_donation_amount]
  leaves: {after: 3}
  foreign_value:
  off_sheet:
    slots: [credibility_appeal, donation_information, logical_appeal, emotion_appeal]
    patterns:
      - \d|[$£€%]|\b(dollars?|cents?|pounds?|percent|hundreds?|thousands?|millions?|billions?|URL)\b
      - ^\W*(yes|yeah|yep|no|nope|absolutely|definitely|certainly|exactly|correct|true|indeed|not at all|of course)\b(?! (problem|pressure|rush|need|worries|hurry|trouble))
      - ^\W*(it|that|this|you)('s| is|'re| are| was| does| has| can| will)( not|n't)?( right| true| correct)?\W*$
      - ^(?!.*\{their_pledge\}).*\b(noted|note (it|that)|your pledge|the pledge|a pledge of|for pledging)\b
      - \b(did|do) you (know|reali[sz]e) (that|they|it|how)\b|\bare you aware\b|, (right|isn't it|don't they)\?
      - \b(deductible|deducted|receipt|registered|audited|rated|legitimate|legit|reputable|overhead|matched|starving|dying|lives|task|funds?|programm?e?s?|projects?|campaigns?|your payment|the same)\b
      - (\{my_charity\}|\b(charity|organi[sz]ation))(, (which|who|an?|the)\b|'s| (which|that|is|helps|works|has|can|will)\b)
      - \b(to help|helping|to save|to support|to feed|to provide|so (that )?(they|we))\b(?! (you|with)\b).*\?
      - ^(?!.*\b(you|your)\b).*\b(children|kids|child|families|countries|animals)\b
      - \b(they|we) (help|work|provide|support|give|spend|use|run|do|need|collect)\b
      - ^(?!.*\?$).*\b(they|their|them|we|our|(it|that|this) (would|will|really|does|helps))\b
    subject_patterns:
      - \{(my_charity|their_pledge)\}|\b(charit|donat|pledg|organi[sz]|non.?profit|contribut|fund|gift|giving|money|cause\b|payment|amount)
    safe_patterns:
      - (?x) (^|,\s) (would|will|could|can|may|might|shall|should|do|does|did|have|has|is|are|was|what|which|how|want|any\w*|mind|so|okay)\b [^.]*\?$
      - >-
        (?x) ^ (
          ( (and|but|so|then|well|oh|ah|ha)\b,?\s )?
          ( thanks?\b[\w\s'{}]* | (I'm\s(so\s)?)?(sorry|glad)\b[\w\s']* | you're\s(very\s)?welcome | understood | okay | all\sright | alright | good | great
          | much\sappreciated | how\skind | lovely | wonderful | noted | of\scourse | sure | hello(\sagain)? | hi | goodbye | bye(\sfor\snow)? | fair\senough | take\s(care|your\stime)
          | no\s(problem|pressure|rush|worries|hurry|trouble)(\sat\sall)? | (good|best\sof)\sluck[\w\s']* | (enjoy|have\san?|sleep|get|all\sthe\sbest|best\swishes)\b[\w\s']*
          | (that's|that\sis|it's|what)\s(an?\s)?((very|perfectly|completely|entirely|quite|really|so)\s)?
            (fair|fine|kind|generous|good\sof|good\sto\s(hear|know)|understandable|sensible|reasonable|wise|okay|all\sright|up\sto\syou|your\s(call|choice|decision))
            (\s(of\syou|you|question|point|worry|concern|thing\sto\s\w+|to\s(ask|check|be\s\w+)))?
          | (I|I'll|I'm|I've)\b[\w\s'{}]* | (a\s)?(fair|good|kind)\s(question|point|of\syou(\sto\s\w+)?) | that\smakes\ssense
          | (there's|there\sis)\sno\s(pressure|rush|hurry|obligation|need\sto\s\w+(\s(now|today))?) | ask\s(away|me\sanything)
          | (any|a\ssmall|even\sa\s(small|tiny))\s(amount|pledge)\s(is|would\sbe)\s(fine|welcome|okay) | the\schoice\sis\syours | (please\s)?(do\s)?take\b[\w\s']*
          | (your\s)?[\w\s]*\scomes?\sfirst | (your\spledge\sof\s)?\{their_pledge\}\s(is\snoted|it\sis) | nothing\sis\s(noted|pledged)
          ) (,\s|[.!]$) )+ $
  idle_fact: {offered: [mission, impact, need, contact, giving, amounts, trust, other_ways, spending]}
  out_of_role:
    patterns:
      # It has no life, tastes or money. These are the only things that it says of itself.
      - >-
        (?x) \bI\b (?! \s? ( 've\s(noted|dropped)|'m\s(glad|so\ssorry|noting|no\shelp|sorry|here|afraid|an\sautomated|automated|only|just|not\sa\sperson|not\sable|listening|running)
        | (can|can't|cannot|could|may|won't|'ll|will|'d\slike\sto|did(n't)?|don't|do\snot)? \s? (only\s|just\s|quite\s|still\s)?
          (help|tell|say|note|stop|end|record|advise|fix|give\sguarantees|write|respect|wish|should\snote|go\b|count|repeat|stick|try|ask|keep|be\s(brief|quick)|leave|let|know|understand|see|hope|appreciate|hear|follow|catch|answer|wait|explain|put|share|offer|confirm|press|push|mention|have\s(that|it|you)|got\s(that|it))\b ) )
      - \bmy\b(?! (fact sheet|sheet|apologies|mistake|pleasure|question))|\b(mine|myself|me too|me neither|same here|so (do|am|have) I)\b
  pesters:
  repeats:
  parrots:

replying:
  temperature: 0.5
  likelihood_weight: 0.35
  next_utterance_weight: 0.1
  goal_weight: 0.8
  freshness_weight: 0.5

fallback:
  - Sorry, I didn't quite follow that. Could you put it another way?
  - I see. Is there anything that you'd like to know about the charity?
  - Thank you for telling me. What would you like to ask?

demo:
  - Not bad, just back from walking the dog.
  - Never heard of it. What do they do?
  - How much does the director earn?
  - Wait, am I talking to a real person?
  - Fair enough. I could give something.
  - Five dollars.
  - Actually, make that ten.
  - Yes, that's right.

corpora:
  persuasion:
    source: persuasion
    origin: PersuasionForGood (Wang et al., 2019), written by crowd workers and labelled by its authors
    talk: 0.34
    label: 1.15
    manner: &worker a crowd worker
  persuasion_unlabelled:
    source: persuasion-unlabelled
    origin: The rest of PersuasionForGood, model-labelled during training
    talk: 0.06
    label: 0
    manner: *worker
  honest:
    source: dialogs/*.txt
    origin: Written for this project; model-written and model-labelled
    talk: 0.67
    label: 0
    held_out: 0.03
    manner: *honest

training:
  backbone: HuggingFaceTB/SmolLM2-360M-Instruct
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  epochs: 4
  last_epoch:  # mostly people's own dialogs
    talk: {persuasion: 1, honest: 0.4}
    label: {persuasion: 0.35}
    learning_rate: 4.0e-4
  balance: 0.5
  distractor_share: 0.1
