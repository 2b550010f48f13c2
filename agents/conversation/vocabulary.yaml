# Short forms, and what they stand for.
short:
  u: you
  ur: your
  r: are
  y: why
  wat: what
  wut: what
  wht: what
  wen: when
  hw: how
  fx: fix
  ne: any
  whats: what is
  whos: who is
  wheres: where is
  hows: how is
  whens: when is
  whyd: why did
  howd: how did
  thats: that is
  its: it is
  im: i am
  ive: i have
  id: i would
  wtf: what
  wth: what
  b4: before
  rn: now
  atm: now
  pls: please
  plz: please
  abt: about
  shud: should
  shd: should
  cud: could
  wud: would
  gimme: give me
  lemme: let me
  gonna: going to
  wanna: want to
  gotta: have to
  any1: anyone
  sth: something
  smth: something
  yday: yesterday
  prev: previous
  msg: message
  err: error
  errs: errors
  conf: confidence
  chg: change
  chgs: changes
  rb: runbook
  tb: traceback
  nxt: next
  w: with
  vs: versus
  dont: do not
  didnt: did not
  doesnt: does not
  isnt: is not
  cant: can not
  wont: will not

# Words that can stand in for each other in a question. An example with one teaches the rest.
alike:
  - fail failure break broke broken die died dying dead crash blew bomb choke tank borked busted hosed barf croak abort fell
  - cause reason rca root culprit blame underlying diagnosis
  - problem issue trouble fault wrong matter
  - summary summarise summarize tldr recap gist overview rundown sitrep synopsis brief briefing digest nutshell lowdown
    handover handoff condense blurb highlights writeup cliffs cliffnotes skinny bullets
  - short quick concise briefly simple plain
  - manager boss stakeholders leadership exec management director vp
  - evidence proof prove receipts cite citation justify basis based basing support substantiate backing reasoning clue
  - sure certain confident confidence certainty positive definite definitely convinced unsure uncertain doubt
  - trust believe rely reliable trustworthy accurate solid legit credible correct
  - odds chance probability likely likelihood percent bet
  - guess guesswork hunch speculation speculating hallucinating
  - fix resolve solve repair remedy remediate remediation mitigate mitigation solution workaround unblock
  - recommend recommendation suggest suggestion advice advise propose
  - rerun retry retries retried reran restart retrigger resubmit relaunch replay rekick requeue reprocess redo reload
    bounce reexecute reattempt backfill kick
  - safe risk risky harm dangerous danger hurt safely
  - transient flake flaky blip fluke intermittent glitch temporary
  - duplicate dupes double idempotent twice
  - own owner ownership responsible maintain maintainer belong whose accountable assignee assigned sme poc dri
  - page call ping contact escalate escalation wake bug notify
  - team group squad dba dbas department
  - before previously previous past prior earlier ever already
  - history precedent recurring recurrence repeat familiar similar chronic historical historically
  - often frequent frequently regular regularly common
  - incident ticket case outage
  - change modify modified touch alter tweak edit mess
  - deploy deployment release rollout rolled push ship shipped merge commit upgrade patch maintenance migration install cr rfc
  - recent recently lately latest
  - impact affect blast radius fallout damage consequence effect hit exposure suffer
  - downstream depend dependent dependency dependencies consumer consume feed blocked
  - customer user client business finance
  - dashboard report
  - deadline sla slo due cutoff late breach overdue delayed
  - urgent serious severe severity critical bad urgency priority panic worry
  - morning tomorrow monday
  - start begin began begun onset
  - first earliest initial
  - timeline chronology chronological sequence order
  - trace stacktrace traceback backtrace stack callstack frames
  - full whole entire complete untruncated raw verbatim exact unabridged
  - error exception
  - runbook playbook sop wiki confluence kb doc docs documentation documented guide procedure instructions manual checklist
    howto article handbook
  - differ different difference differently diff compare comparison versus delta contrast deviate deviation against
  - normal normally usual usually typical typically baseline ordinary unusual abnormal
  - good successful success succeed green healthy passing clean worked
  - yesterday night tonight overnight
  - still ongoing continuing persist active anymore
  - now currently current yet moment presently
  - recover cleared settled calmed stopped stable stabilised stabilized subsided healed
  - recheck refresh rescan recheck verify
  - host node server box machine worker instance vm pod hostname executor container broker
  - mean meaning define definition signify indicate translate decode interpret
  - show give paste print dump post display send share pull
  - search grep find
  - mention containing contain appear
  - read check scan look
  - job pipeline dag task load batch etl workflow
  - anyone anybody someone somebody everyone folks guys
  - lunch coffee dinner breakfast beer pizza weekend
  - standup meeting huddle bridge zoom retro sync
  - thanks thank thx ty cheers appreciated
  - capabilities abilities commands features usage
  - alternative theory theories explanation hypothesis possibility suspects
  - network dns firewall memory oom heap disk space cpu kerberos permissions auth password credentials quota throttled
    deadlock lock schema certificate
