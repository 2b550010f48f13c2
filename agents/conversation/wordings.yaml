# How people put each topic, parted by "|". To teach ARIA a wording, add it here.
# Any host, time, error code, ticket or change stands for all of its kind, and so does a word in vocabulary.yaml.

cause: |
  why? | why | why did it fail? | why did INC0010001 fail? | what broke? | what went wrong | root cause? | rca | cause
  ok, so what's the root cause? | what happened? | wtf happened | what is the problem here | what's wrong with it?
  why is this failing | what caused this? | what killed the job? | reason for the failure? | how come it died
  explain the failure | explain why it crashed | what's the actual issue | why tho | what's your diagnosis?
  any idea why it fell over? | do you know what caused it | what's behind this | how did this happen? | why so slow?
  why is the row count low? | why is the table empty | why didn't it run? | why is the dashboard stale | what's broken
  what do you think is causing this? | so what actually blew up | what triggered it | why did the load stop?
  what is the underlying problem | tell me why it failed | what's to blame? | what made it crash | why'd it break
  why am I being paged? | why did it run out of memory? | what's the verdict | best guess at the cause? | it failed why
  why is it stuck? | what's the matter with the job | walk me through why this broke | where did it go wrong?
  what's the real reason it's red | failure reason | what did you find? | why does it keep dying | what's the culprit?
  why did the task error out | explain | can you explain what went wrong? | diagnosis pls | what took it down?
  so why did this thing fall over | why's it dead | what exactly failed | any clue what happened here?
  what's causing the errors | why did orders_daily fail tonight | wat broke | got a theory on why it crashed?
  what's up with this job | how come the load didn't finish | what is actually going wrong here?
  sorry half asleep, why did this fail? | ugh what is it this time | what's eating this job | why is fact_orders short
  what exactly is the failure here, i don't get it | so what's the deal, why's it red | do we know the cause yet?
  what sank it | what happened to the load | y did it fail | any idea what's going on with this failure
  what's the explanation | why is this thing hanging | what's the cause | cause of the failure?
  do you know why it failed | why has it stopped | what is the reason | why the failure | what's breaking it
  what is failing and why | what's the error about, why did it happen | what's your theory | what do you reckon happened
  why is the job red | what's the trouble | what tripped it up | why did this alert fire | why did it time out
  what's it complaining about | what do you think went wrong | can you tell me what broke
  i don't understand why it failed | what's the deal with this failure | what gives | why is the data missing
  what's at the bottom of this | why is it late | what's your take | so what's actually wrong | what did it choke on
  why did this blow up | what's the actual root cause here | wait so why did it fail | what caused the failure tonight
  explain what broke pls | why oh why | any insight into why it bombed | what made the job fall over
  yo why'd this thing faceplant | what the hell went wrong | whats busted | i don't get it, what actually failed here?
  so what nuked the job | reason? | what's making it crash | why is my phone going off | y is it red
  what's the underlying issue with the orders load | what actually killed it | why did the nightly load bomb out
  whats the reason it failed | can you explain why this is broken | what went wrong with orders_daily? | y fail
  so what's the culprit here | what did it trip over
summary: |
  summary | tldr | tl;dr | tldr? | tldr please | summarise | summarize this for the handover | summarise INC0010001
  recap | quick recap pls | catch me up | can you bring me up to speed? | give me the short version | the gist?
  just joined, what's going on? | just woke up, what did I miss | what's going on here? | what's the situation | sitrep
  sum it up | one liner for my manager | give me something to paste in the status update | in a nutshell? | overview
  what do we know so far? | where are we with this? | brief me | eli5 | explain it like I'm five | in plain english?
  write a handoff note | what should I tell the stakeholders? | exec summary | fill me in | short version
  what's this about? | what's the story | two sentences on this please | give me the rundown | bottom line?
  what am I looking at | I need a blurb for the incident channel | too long, didn't read | key points? | headline?
  I'm taking over, what do I need to know? | big picture please | break it down for me | what's the deal here
  draft an update for the business | condense this | where do things stand | give me the highlights | keep it short
  tldr me | can i get a quick summary | i just got paged, whats the situation | give me the 10 second version
  need a short update for leadership | what's the tl;dr on this one | bring me up to date | can you recap what we know
  in one sentence? | wrap this up for the morning shift | status update I can send to the business?
  can you dumb it down | boil it down for me | what's the 30 second version | my manager is asking, what do I say
  just got here. what's up? | i need a paragraph for the ticket | lay it out for me quickly | gimme the essentials
  state of play? | can you write a status update | quick rundown for the day shift please | long story short?
  what's all this then | someone just added me, what is this | can i have a summary | give me a quick overview
  summary for the next shift | what's the gist of this | i need the cliff notes | short story?
  can you sum this up in a line | what's happening | what's going on | what is this | what's up | what do i tell my boss
  elevator pitch | quick brief please | get me up to speed | i'm late to this, catch me up | plain english please
  explain it simply | 2 line version | what's this incident about | i have 30 seconds, go
  write me an update for the channel | what's the picture so far | simple terms? | what should i know
  keep it brief, what's the situation | the essentials please | a few words for the exec update | handover notes please
  can you give me the short version of this | tl dr | summarise for my boss pls
  i just joined the thread, what's the story so far | one paragraph summary | what do i need to know
  give it to me in 2 lines | recap for handoff | gimme the cliffs | i'm on my phone, short version pls
  what's the lowdown | summarise the incident so far | need 3 bullets for my director | ok what have we got
  quick summary of whats going on? | can you boil this down | brain not working, explain simply | status summary
  i want a summary | i need the short version | explain simply | what have we got | short summary pls
  can you catch me up on this | what's the tldr | i've got 1 min, what's going on | summarize for the incident channel
  give me the big picture | quick version? | something i can paste to my lead
evidence: |
  evidence | evidence please | what is the evidence? | proof? | prove it | how do you know? | how do you know that
  show me the logs | show the log lines | which lines show that? | what's that based on? | why do you think that?
  what makes you say so | where did you see that? | show me the errors | what do the logs say? | logs? | logs pls
  what are you basing this on | back that up | show your work | source for that? | got receipts? | says who?
  how did you work that out? | how did you reach that conclusion | what points to memory?
  why do you say it's the disk? | what in the logs tells you that | relevant log lines please
  can I see the lines you used? | what supports this? | quote the line | where in the log does it say that
  show me what you found | any errors in the logs? | based on what? | what's the smoking gun | cite your sources
  what's your reasoning? | what led you to that | give me the log snippet | which log line gave it away?
  what did you see | any warnings? | show me where it says that | how can you tell? | convince me
  what data backs this up | supporting logs? | what was the error? | how'd you figure | what's your evidence for that
  show me proof | which log lines back this up | where are you getting that from | how did you come to that
  show me the relevant logs | what did you base that on? | why do you believe it's oom
  point me at the line that shows it | what are you going on | show me why you think so | what's the basis for this
  i don't buy it, show me the lines | what told you that | which log says so? | got anything to back that up
  how did you get there | what's the supporting data | where's that in the logs | what tipped you off
  let me see the log lines | on what grounds | how do u know its the heap | what evidence do you have
  where's the proof | how do you know it's that | what's your basis for saying that | show me why | how so?
  what makes you think it's a lock | what are you looking at to say that | which lines made you think so | back it up
  show me the receipts | what did you find in the logs | how did you arrive at this | where did that come from
  what's this diagnosis based on | show me the data | justify that | which log entries | what makes you so sure
  what in the logs points to this | i want to see the evidence | what shows that | what are you going off
  how did you decide that | let me see what you saw | show me the lines behind this | what did the logs show
  what's the proof | show me the log lines you're going by | how do you know it's memory | what are you basing that off
  where in the logs is that | show your evidence | which lines tell you that | what did you see that makes you say that
  receipts? | what have you got to support that | show me the line that proves it | how do you figure it's disk
  what makes you say oom | which log told you | i want proof | show the logs that back it | based on which logs
  how'd you know | i need to see the proof | what's the evidence for oom | how do you know that's the cause
  show me what you're looking at | which lines? | prove it to me | what makes you believe that
  where's that coming from | logs that support this?
confidence: |
  how sure are you? | are you sure? | you sure? | sure? | sure about that | confidence? | confidence
  how confident are you | is that a guess? | are you just guessing | can I trust this? | how reliable is this verdict
  could you be wrong? | how certain is that | what are the odds you're right? | how likely is that? | is that definite?
  100%? | are you positive | why only medium confidence? | why is the confidence so low | any doubts?
  what are you unsure about | how solid is this? | should I believe this | is this confirmed or a hunch?
  what's the chance it's wrong | how accurate is the diagnosis? | would you bet on it? | what does 0.85 mean
  how much should I trust the card | what's your confidence score | is that certain or just likely
  are you making this up? | how often are you right? | probability? | is the verdict right?
  how strong is the evidence? | on a scale of 1 to 10 how sure | are we sure that's the cause?
  is that really the cause? | might this be a misdiagnosis | can I rely on that | what would make you more certain?
  hallucinating? | how sure r u | how confident is that | r u certain | is this a solid diagnosis or a guess
  can i trust that | how much faith should i put in this | confidence level? | any chance you're wrong
  you positive about this? | how likely is it you've got this right | is that for real or are you guessing
  how much would you stake on that | you're certain? | how firm is that | is that a safe bet
  could this be a false positive | how trustworthy is this | any chance it's a red herring?
  i'm about to wake someone, how sure is this | are you 100% on that | is this definitely it
  how good is this diagnosis | do you stand by that | certainty? | how sure is this | are you confident
  how certain are you about the cause | is that a fact or a guess | how much can i rely on this
  what's the likelihood you're wrong | could you have got it wrong | how sure, percent wise?
  do you actually know or is it a guess | is this confirmed | how confident should i be | is this a long shot
  any doubt about it? | are you really sure about the diagnosis | should i double check this
  how much weight should i give that | high or low confidence? | can i take that to the bank | for sure?
  how often do you get this wrong | is it safe to assume you're right | is that your best guess or do you know
  how convinced are you | could you be off on this | might you have it wrong | how sure are you about that
  are you guessing here | how confident are we | is that certain | how much do you trust that diagnosis
  could you be mistaken | what's the probability that's right | u sure? | how sure we talking
  is that a hunch or do you know | confident? | would you stake your life on it | how reliable is that call
  are you certain it's the heap | what are the chances you're off | is this guesswork | how much should i believe this
  0.91 out of what, is that good? | how sure are you really | are you positive it's that | is that just a guess?
  how confident r u | should i trust this verdict | any chance that's wrong | what's your certainty on this
  how solid is that call
alternative: |
  why not the network? | could this be DNS? | is it the disk? | was it memory | is this a permissions problem?
  what about the firewall? | did you rule out the network? | could it be kerberos | is it a deadlock? | oom? | dns?
  isn't it just bad data? | might it be a code bug | is the database down? | any sign of cpu pressure? | disk full?
  what else could it be? | any other explanations? | other possible causes? | what's the runner-up | alternatives?
  could it be something else? | is it a config issue | did it run out of space? | are we being throttled?
  second guess? | what did you rule out | any other suspects | is it network related?
  are you sure it's not the network? | why not a lock | did the password expire? | is this a schema problem?
  have you considered a quota | any other theories? | could it be a network issue | is this a disk problem
  was it an oom | maybe it's permissions? | any chance it's dns | is memory the problem | are there other explanations
  what else might explain it | could the database be the cause | is it a timeout from the firewall | is it cpu
next: |
  next steps | next steps? | what now? | now what | what next | what should I do? | what do I do | what do we do now?
  how do I fix it? | how to fix | fix? | what's the fix | any suggestions? | what do you recommend? | what would you do
  how do we resolve this | how can I get it working again? | is there a workaround? | quickest way to unblock this?
  what's the remedy | how do I mitigate | what action should I take? | where do I start? | what should I check first?
  tell me what to do | what's the plan | how do I recover from this? | recommended action | solution?
  what needs doing? | how do I make it stop | what should I try | what's my move here | anything I need to do?
  action items? | how do I get this green | what setting should I change? | should I bump the memory?
  how do we sort this out | help me fix this | what can be done about it? | suggested fix please | how should I proceed?
  remediation? | how do I stop it happening again? | what command do I run | any advice | how to get the job back up
  best way forward? | do I need to do anything | ok what's the first step | how would you handle it
  should I add more space? | quick fix? | ok what do i do now | how do we fix this | whats the next step
  what would you suggest | how do i get this unstuck | what do you want me to do | steps to resolve?
  what should i do about it | how can we mitigate | so what's the action here | how do i make this go away
  what can i do right now | so what am i supposed to do | how do i unbreak it | what's the play | and now?
  what would fix this | give me the steps | what do i need to do to get it running | how do i deal with this
  where do i go from here | what's the fastest way to get this working | first thing to try? | how to proceed
  what should on-call do here | ok and the fix is? | walk me through fixing it | what should we do next
  what do i do first | how do i solve this | how can i fix that | what's the recommended fix | what to do
  what are my options | how do i get it running again | give me something to try | what needs to happen to fix it
  what would you try first | how do i clear this | what steps should i take | what's the best course of action
  how do we get out of this | any ideas how to fix it? | how do i recover | what's the way out
  ok so what do i actually do | what do i have to change to fix it | how do we get the data loaded | next? | next move?
  what's the immediate action | what do you advise | how should i handle this | is there a fix | todo?
  what do i do about it | what should my next step be | how do i fix this thing | ok what now
  what's the recommended action | anything i should do right now | how do we get it going again
  what would you do in my shoes | right, what do i do | how do i sort this | fix it how | what's step one
  tell me how to fix it | what's the quickest fix so i can sleep | wat do | how do i get past this | suggestions?
  what do you need me to do | so what do i do | how do i fix this asap | what are the next steps
  what should i try first | any recommended fix? | what's the way to resolve this | what do we do from here
  how can i unblock it
rerun: |
  can I rerun it? | is it safe to rerun? | safe to retry? | rerun? | retry? | should we rerun? | rerun or not
  will a retry help? | would a rerun work | can I just restart the job? | ok to re-run
  should I just kick it off again? | will it fail again if I rerun? | is it worth retrying | any point in rerunning?
  can I just run it again | what happens if I run it again? | will rerunning duplicate the data?
  is the job idempotent? | can I clear the task? | any risk in restarting it | good to retrigger? | can we resubmit
  would turning it off and on again help? | just bounce it? | is it transient? | is this just a flake
  will it pass on a second attempt? | does a restart fix it? | rerun safe | if I relaunch will it break anything?
  shall I give it another go | should I try again? | am I ok to replay the load? | can I backfill now?
  will it just die again | any harm in kicking it again? | do I retry or wait | can i kick it
  will a rerun double load? | is a rerun going to make it worse | would it go through if I trigger it again?
  can I restart it? | do I need to fix something before rerunning? | one more try?
  will it work this time if I start it over | can i just re-run it | safe to kick off again? | will retrying work
  ok to restart? | should i retry or is that pointless | if i rerun will we get dupes | is a rerun gonna help
  can I run it again without breaking stuff | worth another shot? | would restarting fix it | is it ok to hit retry
  rerun ok? | if i just run it again will it work | can i hit the button again | any reason not to retry?
  do i just rerun and go back to bed | is restarting going to help at all | can i safely restart the dag
  will it blow up again if i retry | is it dangerous to run twice | re-run or no? | would it be ok to clear and rerun
  should i bother retrying | does it need a fix first or can i just retry | ok to kick it off?
  could a second run corrupt anything | is a rerun safe | is it ok to retry | should i rerun it
  can we just run it again | will a restart clear it | is rerunning a bad idea | is it fine to restart the job
  does retrying make sense | will it work if i retry | what if i just rerun it | would a retry succeed
  can i re-trigger the dag | can i resubmit the job as is | any downside to rerunning | rerun yes or no
  is it worth another attempt | will running it twice cause duplicates
  should i kick it again or will it fail the same way | can i just bounce it and hope | try again? | is retry safe here
  do you think a rerun would work | am i safe to run it again | any danger in re-running | restart ok?
  is it rerunnable | will it just fail the same way | can i fire it off again | should i restart it
  is it safe to clear the failed task | give it another shot? | will rerunning fix it | would a retry fix this
  will a restart sort it | is it safe to re-run the job | can i just retry it | will a rerun fix it
  should i kick it off again or will it just die | ok to rerun? | is retrying pointless
  if i restart it will it double count | can we rerun without cleanup | can i yolo a rerun | just rerun it?
  is it safe to just hit retry in airflow | will it work 2nd time | if i kick it will it die again
  retry ok or will it make a mess | should i rerun now or wait | safe to restart | rerunnable?
  can i clear and retry the task without duplicating rows | just retry it? | just restart it? | just run it again?
  is it ok if i rerun | can i just kick it again | would a retry even work | safe to re-run or no
  should i just restart the job | will rerunning cause dupes | any harm in retrying | do i retry
owner: |
  who owns this? | owner? | owner | whose is this | whose job is this? | which team owns it?
  who is responsible for this job? | who should I page? | who do I call | who do I escalate to? | who should I wake up
  who's it assigned to? | assignee? | is this ours? | is this on us or the platform team? | who maintains this pipeline
  who looks after this | who can fix this? | whose problem is it | what team should take this? | point of contact?
  who do I talk to about this | who to ping | which group has the ticket? | assignment group?
  who should I hand this to | who needs to fix it? | who runs this service | is this one for the DBAs?
  who's in charge of that table | where do I route this? | owning team | who supports it? | who do I bug about it
  who should be looking at this? | is it my problem | escalation path? | who wrote this job | who raised the ticket?
  who's the right person for this | should this go to another team? | who does this belong to | who owns db-01?
  who's on the hook for this | whom should we contact | who should I loop in? | whose pipeline | who owns this job
  whos the owner | which team is responsible | who should i contact about this | who do i wake up for this
  whose mess is this | who's got the ticket | what team does this belong to | who do i pass this to
  who looks after this pipeline? | is anyone assigned | who's on point for this service | who's job is this
  which squad has this | who do i yell at | is this mine or someone else's | who should own this ticket
  who's the contact for this pipeline | i need a human, who do i page | who is on the ticket | what group supports this
  who knows about this job | whose court is this in | who can i reassign this to | who has this
  who's meant to deal with this | who is the owner of this job | who owns the pipeline | which team should i page
  who's responsible | who do i escalate this to | who's the sme | who should fix this | whose service is this
  who's assigned | who is this assigned to | which team does this go to | who should i tell | who do i reach out to
  who can help with this | is this our team's | who's the maintainer | who built this | what team is this
  who handles this | whose responsibility is it | who should i get hold of | who's the go-to for this job
  which queue does this belong in | who should take this | is it ours or theirs | who do i ask about this table
  who's on call for this job | who do i need to wake | ownership? | who's looking after it | who owns this thing
  which team owns this pipeline | who do i page for this | whose is it | who should i escalate to
  who's responsible for that table | who is this ticket assigned to | who can i hand this off to | whose baby is this
  who's the poor soul that owns this | which team do i bounce this to | who do i ring | owner pls
  who should get this ticket | is this data eng or platform's | who maintains orders_daily | who's accountable
  who do i hassle | who owns this pipeline? | which team do i page | who's the owner here | who should i call about this
  whose job is orders_daily | who do i hand this over to | who's responsible for fixing this | is it assigned to anyone
history: |
  has this happened before? | seen this before? | have we seen this before | happened before? | history? | history
  any similar incidents? | is this a known issue? | is this recurring? | is this new? | first time? | deja vu?
  how did we fix it last time? | what fixed it last time | when did this last happen? | how often does this happen?
  previous occurrences? | any past tickets like this | is this a repeat? | didn't this break last week too? | precedent?
  is it the same as INC0010001? | has this job failed like this in the past | does this happen a lot? | seen it before
  prior incidents | anything like this on record? | is this a one-off or a pattern | do you remember this one?
  ring any bells? | what did we do the previous time | how many times has this occurred
  have we hit this error previously? | again? | is this the same thing as last month | any earlier cases?
  does it always do this | is this a regular thing? | related incidents? | has it ever done this | look familiar?
  who fixed it last time and how | is this common? | have you come across this already | show me similar tickets
  is this job a repeat offender? | have we been here before | seen this one before? | is this a recurring thing
  did this happen last week | any previous incidents like this | how was it fixed last time | is this the first time
  have we had this issue in the past | does this job fail often | any similar tickets | known problem?
  what worked last time this broke | is this a new one | feels familiar, has it happened before?
  did we see this last month | is this the usual one | how often do we get this | have you seen anything like it
  when's the last time this broke | has anyone hit this before | what was the fix last time
  any record of this failing earlier | is this a frequent flyer | is this the same thing as tuesday
  old problem or new? | past incidents? | has this ever happened | have we had this before | did this happen before
  is this a repeat incident | any history on this | seen it? | has this job broken before
  is this the first time it's failed | what happened last time | how was this resolved previously | old issue?
  have there been similar failures | is there a previous ticket for this | does this keep happening
  is this a chronic problem | how frequent is this | last time this happened what did we do
  didn't we have this last week | has this come up before | any earlier incidents with the same error
  is this something we've dealt with | do we get this a lot | is this a known failure | same as last time?
  has this bitten us before | have we seen this one before | has this job done this before
  is this a repeat of something | what did we do last time | any similar incidents in the past
  is this a new failure or an old one | does this happen regularly | seen b4? | is this a regular
  haven't we seen this already | same as last week's? | has orders_daily failed like this before | first time or repeat
  what fixed it before | any prior tickets | does it do this every month end | been here before?
  is there precedent for this | has this happened b4 | have we seen this error before | is this a recurring failure
  did this fail like this last month | how was this fixed before | any similar past incidents
  is this the first time this has happened | is this a known one
changes: |
  what changed? | what changed | any changes? | recent changes | anything change recently? | did something change?
  any deploys? | was there a deployment last night? | did we deploy last night? | any recent releases
  did anyone push anything? | is this related to CHG0010001? | did CHG0010001 cause this | CHG0010001?
  could it be CHG0010001 | what about CHG0010001? | what was in CHG0010001 | any change requests around then?
  was anything rolled out today | any maintenance going on? | did somebody touch the config? | was the cluster patched?
  any upgrades lately | is a change to blame? | what got deployed | anything shipped before it broke?
  is this from a release | any CHGs on that host? | change tickets? | who changed what | was there a change window?
  did a deploy break it? | what went out yesterday | anything go live recently? | has anything been modified on db-01?
  any config changes | did anyone mess with it | what was merged today? | is there a change that lines up with this?
  were there any updates to the server | any planned work at that time? | does CHG0010001 have anything to do with it
  latest change on this box? | was something installed | any open CRs | anything changed lately | any recent deploys?
  did someone deploy something | was there a change last night | is CHG0031234 related | could CHG0045 have done this
  were there any changes on that host | any releases go out today | did anything get patched
  is this because of the change last night | any change records near this | did anybody change anything
  was something pushed out | anything get released before this started | any work done on that server recently
  who touched it last | is there a CHG for this | was there maintenance tonight | did the upgrade cause it
  has the config been changed | anything new deployed | is CHG0012345 to blame | any change activity
  what was changed in the last 24h | did infra do something | has anything changed | what's changed recently
  any recent changes to the system | was anything deployed | any deployments today | did a change go in
  was there a release | did someone change something on the host | any change tickets around that time | recent deploys?
  is a deploy behind this | did CHG0010001 break it | is CHG0010001 involved | was it CHG0010001
  any link to CHG0010001 | is it because of CHG0010001 | any patching last night | did anyone roll something out
  what was deployed before it failed | anything in the change calendar | changes? | were there changes just before this
  has someone been fiddling with it | any infra changes | did we ship anything | new code go out?
  did we deploy anything tonight | what changes went in overnight | anybody deploy today? | is this change related
  any scheduled maintenance | did anything change recently | was there a deploy before this
  is this related to CHG0020002 | any changes on that box | did someone release something tonight
  anything in change management | could last night's patch have caused it | what got changed
  who broke it, any deploys? | anything go out tonight | did someone yolo a deploy | any chg near this
  is chg0030001 the culprit | recent releases? | has anybody touched this job lately | did the config change
  any patches applied | what was the last change on this host | any changes recently? | did something get deployed
  was anything changed before this broke | is CHG0040123 related to this | any releases tonight | did anyone touch this
  what changed on the host | anything rolled out yesterday
impact: |
  what's affected? | impact? | impact | what's the impact | blast radius? | who is affected? | who's impacted by this
  what's downstream? | what depends on this? | what else breaks | which dashboards are hit? | are customers affected?
  how bad is it? | is this serious | how urgent is this? | can it wait until morning? | can I go back to sleep?
  severity? | what's the deadline? | deadline | sla? | are we going to miss the SLA? | when is it due
  how long do I have? | how much time have we got before it's late? | when does this need to be fixed by?
  will the morning reports be late? | what's at risk | does anyone care if this is late? | any downstream jobs blocked?
  what's the damage | who will notice? | which services rely on it | is anything critical waiting on this?
  by when must I restart it? | what's the cutoff | does this hit finance? | who consumes this table
  any knock-on effects? | is prod affected | what happens if I leave it? | is this a big deal | will we breach
  what does it feed? | business impact please | who do I need to warn? | what will be stale
  what's the latest I can rerun and still make it? | how widespread is it | is the priority right? | what's the fallout
  will the data be ready by 6am? | do we make the 07:00 deadline | who uses this data? | what is held up by this
  whats the impact | what's impacted downstream | who's affected by this | does this affect any reports | how urgent
  when's the sla | how long until this is a real problem | can this wait till morning | what breaks if this doesn't run
  is there a deadline | how big is the blast radius | are users seeing this | do i need to fix this tonight
  what tables are stale because of this | what's going to be late | who's going to shout at me | does this matter
  how much trouble are we in | what's waiting on this | is anything customer facing broken
  when do people need this data | how long have we got | what else is going to fail because of this
  which teams are hit | will the 6am report go out | do i have to deal with this now or can it wait
  what are the consequences | time left before sla breach? | what relies on this table | how far does this spread
  what does this affect | what is impacted | what's the downstream impact | who does this hurt
  which reports are affected | what's blocked | what depends on this job | is anything downstream broken
  are any dashboards stale | how critical is this | is this urgent | how severe is it | how long before it matters
  when's the deadline | what time is the data due | will we miss the sla | how much time do i have | is the sla at risk
  what happens if this isn't fixed | what breaks if we do nothing | can i leave it till the morning
  does it need fixing tonight | who cares about this | are users affected | is this customer facing
  what's the business impact | who's waiting on this data | what else is affected | should i be worried
  when does it have to be done by | how long can this stay broken | is there a hard cutoff | what's on the line
  scope of impact | how bad | who's downstream | what will be late because of this | is this worth waking someone for
  how long until people notice | what's hit | what's affected by this | what's the downstream damage
  who will be impacted | when is the deadline for this | are we going to blow the sla | how urgent is this really
  can it wait until 9 | which dashboards will be wrong | how screwed are we | what's the blast radius here
  who gets hurt | is finance going to notice | whats the sla on this | do i need to care right now
  what's stuck behind it | when does it need to land by | any downstream consumers
  how long have i got before the morning dashboards | what does this break downstream | who's affected
  how urgent is it | what's the deadline on this data | will we miss sla | can this wait for the morning
  what reports depend on this | how bad is this really
onset: |
  when did it start? | when did this begin | what time did it fail? | when did it break | since when? | when?
  start time? | how long has this been going on? | how long has it been broken | when was the first error?
  first occurrence? | onset | what time did the errors start | when did it first show up? | when exactly did it die?
  time of failure | when did this happen? | how long ago did it crash? | when did things go wrong
  at what point did it start failing? | when did it go down | timestamp of the first failure?
  earliest sign of trouble? | how far back does it go | what time was this | failed when? | since when is it failing
  how long has it been down? | when did the problem kick in | when was it first seen? | did it start before midnight?
  what time did it fall over | when did the job stop | how long has it been like this | when did it go south?
  started when | when did you first see the error | did this start at 02:00 or earlier? | when did this start
  what time did it break | since when has it been failing | how long has this been happening
  when was the first failure | when'd it die | what time did the job crash | when did the errors begin
  how long ago did this start | first seen when | when did it all kick off | what time did this first appear
  how long has it been dead | when did it stop working | has this been going on long | when was the first sign
  what time did it go wrong | from when | at what time did the failure occur | when did it tip over
  how old is this problem | when did this first fail tonight | when did it fail | what time did it start failing
  when did this first happen tonight | when was the failure | how long has it been failing | when did the trouble start
  what time did it die | since what time | when did it first go wrong | how long has this been an issue | what time
  when did the first error appear | when did the errors first show | exactly when did it break
  how long ago was the first error | when did it crash | what time did the problem begin | when did this kick off
  how long has the job been stuck | start of the problem? | time it failed? | when did this all start
  what time did the job fail | how long has it been like that | when was the first error logged
  since when is it broken | what time did things go bad | when did it first crash | how long's it been down
  when did it go pear shaped | what time was the first failure | how long's this been broken for
  when did it start acting up | start time of the errors | when'd this begin | at what time did it crash
  since when tho | how long ago did it fail | what time did orders_daily die | when did it start failing
  what time did this break | how long has it been broken for | when did the first error happen
  since when has this been going on | when did it go wrong | what time was the crash | wen did it start
timeline: |
  timeline | timeline? | give me a timeline | show the timeline please | in what order did things happen?
  sequence of events | what happened first? | which executor died first? | chronology | what led up to it?
  order of events | play by play | walk me through it step by step | what came before the crash?
  list the events in order | how did it unfold | what happened just before it failed | which error came first?
trace: |
  show me the stack trace | stack trace | stacktrace? | trace | traceback pls | full trace
  can you show me the stack trace | the whole traceback please | full error? | show the full error message
  what's the exact error | paste the exception | give me the entire exception | can I see the complete error?
  raw error please | dump the stack | got a backtrace? | the error is cut off, show the rest | untruncated error
  what exception was thrown? | where's the stack | call stack? | show me the whole thing
  what's the full text of the error | print the whole record | expand the error | caused by chain?
  is there a traceback? | which line of code threw? | I need the full stack | verbatim error message
  rest of the trace? | post the complete exception with all the frames | what's the actual error text?
  let me see the exception | error in full | show me the full stack trace | stacktrace pls | can i see the traceback
  paste the whole error | full exception please | gimme the trace | what's the complete error message
  show the raw exception | i want the entire error not the snippet | can i get the full error output
  the card cuts it off, what's the rest | whole stack please | throw me the traceback
  i need to see the actual exception | full log of the error | what does the stack look like
  show the entire thing unabridged | java stack? | error details please | more of the error please
  can you post the exception text | show the stack trace | can i get the stack trace | full traceback
  the complete stack trace please | what's the stack trace | post the trace | show me the exception
  give me the full error text | i need the whole error message | can you paste the full exception | entire trace pls
  show the full error not just one line | let's see the traceback | print the stack | what's the full error
  do you have the stack trace | show me the rest of the error | the raw log entry please | exact error message?
  whole exception with the caused by | see the full output | show me the whole stack trace | full traceback pls
  can i see the full exception | give me the raw error | where's the rest of the trace | paste the stacktrace
  i want to see the complete error | exact exception text? | full stack pls | dump the whole exception
  i need the java trace | can u paste the traceback | show the untruncated error | more lines of that error
  whole error msg | stack? | let me see the entire stacktrace | give me everything from the exception
  show the full stack trace pls | can i have the traceback | whole exception please | give me the complete error
  full error msg | stacktrace | where can i see the full trace | show me the raw stack
runbook: |
  runbook? | runbook | is there a runbook? | is there a runbook for this | link the runbook | where's the runbook?
  what does the runbook say? | playbook? | do we have a playbook for this | any docs on this?
  is this documented anywhere? | got a wiki page? | kb article? | is there an SOP | what's the procedure for this?
  any written instructions | docs? | show me the runbook steps | which runbook applies?
  is there a guide for this error | confluence page for this? | point me to the documentation
  any troubleshooting guide? | what's the standard process here | runbook link pls | is there a how-to
  anything in the knowledge base? | did anyone write up how to handle this? | checklist for this?
  where can I read about this | is there a doc I should follow | official recovery steps? | send me the manual
  is there a runbook for this one | runbook pls | got a playbook? | any documentation for this failure
  link to the run book | do we have docs on how to handle this | is there a wiki for this
  what's the documented procedure | any kb for this | is there a doc for this | are there instructions somewhere
  what does the playbook say to do | do we have a procedure | is there a page on this
  where are the on-call docs for this | any guide i can follow | is this written down anywhere | which sop covers this
  got a link to the runbook | is there a known procedure for this error | any notes on handling this
  do we have a runbook | what runbook should i follow | is there a playbook for this error | can you link the runbook
  any runbook | got a runbook? | is there documentation on how to fix this | where's the doc for this
  is there a written procedure | pull up the runbook | which doc covers this | does the wiki have anything on this
  find me the runbook | is there a knowledge article | what do the docs say | any recovery guide | sop?
  is there a runbook i should be following | what's in the runbook | is there an ops guide for this job
  show me the playbook | is there a run book | any runbook for this error | what's the runbook say
  link me the playbook | got docs for this? | is there a documented fix | where's the procedure
  do we have a guide for this | runbook link? | is there a rb | any docs | do we have steps written down for this
  where's the wiki page | playbook for oom? | is there a confluence doc | what's the official procedure
  point me at the runbook | any KB on this | is there a runbook for it | runbook link | do we have a playbook
  any docs on how to handle this | where's the sop | what does the runbook say to do | got a guide?
  is there a kb article for this
differences: |
  what's different from the last good run? | what differs from yesterday | diff? | diff vs last night
  compare with the last good run | how does this compare to a normal run? | what's different this time?
  it worked yesterday, what's different? | compare runs | what changed since the last successful run?
  how is tonight different | anything unusual about this run? | good run vs bad run
  why did it work yesterday but not today? | was the input bigger than usual? | did it take longer than normal?
  delta from last run | when did it last succeed? | last good run? | how many rows does it normally load?
  how long does it usually take? | is that row count normal? | compare to the previous run
  what does a healthy run look like | any difference from baseline? | same parameters as last night?
  tonight versus last night | what's off compared with other nights | is it slower than usual
  diff it against the last green run | what did the passing run do differently | is the volume out of the ordinary?
  how does it stack up against earlier runs? | when was the last time it worked
  what stands out against a typical night | what changed between this run and the one before | was yesterday's run ok?
  side by side with the last success please | what's different from last night's run | diff against last good run
  how does tonight compare with yesterday | what's different vs the last success
  it ran fine yesterday so what's different | compare to last successful run | anything different about this run
  how is this run different from normal | what changed from the last good run | was this run bigger than normal
  what's not the same as yesterday | how does it compare to when it worked
  what's new in this run compared to the last one | was anything different about the input tonight | good vs bad run?
  what did yesterday's run have that this doesn't | is this run an outlier | show me the delta against a working run
  why was last night ok and tonight not | any drift from previous runs | how far off normal is it
  what's changed since it last worked | what's different from the last run | how does this differ from the last good one
  compare it with yesterday's run | what's different tonight | what differs | differences?
  what's the diff between this and the last successful run | compare to last night | vs yesterday?
  anything different from usual | what is different compared to when it passed | how is this different from a good run
  what's changed compared with the last good run | what was different about the last run that worked
  it was fine last night, what's different now | this run vs the previous one | compare with normal
  is anything out of the ordinary in this run | how do the row counts compare to normal
  what changed versus yesterday's run | last good vs this one | what did the last good run do that this one didn't
  is tonight's run any different | diff the runs | how unusual is this run | what's different from the last good run
  how does this run compare to yesterday's | anything different vs last night | diff with last success
  what's changed since the last time it ran ok | why did it pass yesterday | compare tonight with a normal night
  what's unusual about tonight's run | what's diff from yesterday | last night was fine so what gives
  compare w last good | how is this run not like the others | anything weird vs normal runs
  what's different to the one that passed | delta vs previous run? | did the input size change from yesterday
  why does it usually work and not now | how does today's differ | what's different from yesterday's run
  how does it compare to the last good one | diff from last successful run? | what's changed since it last passed
  anything different this time around | compare with last night | why was yesterday fine
  what's not normal about this run
ongoing: |
  is it still happening? | still happening? | is it fixed? | fixed? | fixed yet | is it still failing | still broken?
  still down? | has it recovered? | is it back up? | are we good now? | is it ok now | did it stop?
  have the errors stopped? | is it over | check again | look again | recheck please | can you take another look?
  any new errors? | any more errors since then? | is it ongoing? | is this resolved | did the fix work? | did that help?
  did the rerun succeed? | is it working now? | current status? | status? | how does it look now
  what's the state right now? | has it cleared up | all clear? | is it healthy again? | are we still seeing it?
  has it happened again since? | did it go away | is it getting worse? | back to normal? | refresh
  I restarted it, is it better now? | is the job running now? | did it fix itself | are we out of the woods?
  still on fire? | is the disk still full? | is db-01 still erroring | anything in the last five minutes?
  has it calmed down | is it still going | did it come back? | is the issue still active | has it settled
  is it green yet? | did the retry go through | still an issue? | is it live or done with? | has the bleeding stopped
  verify that it's fixed | when was the latest error? | has it run since? | is it still broken | still failing?
  is this still going on | has it stopped | is it fixed now | are the errors still coming | did it recover
  can you check again | are we back | is it still erroring out | is everything ok now | did my fix work
  is it happening right now | have a fresh look | is it still dying | we good? | has it sorted itself out
  any errors since the restart | is it alive again | i bumped the heap, did that do it? | is the problem gone
  is it quiet now | how's it looking now | still seeing errors? | can you see if it's recovered
  is this over or still going | are things back to normal | check if it's still failing | is it resolved yet | latest?
  did it clear | is it still going on | is this still happening now | has it stopped failing | is it working again
  are there still errors | is it recovered | has it been fixed | did it get fixed | is it still down | still erroring?
  is it okay now | are we still broken | is it still a problem | resolved? | can you look again | take another look
  have another look at the logs | check the logs again | any errors in the last 10 minutes | is it stable now
  has the error come back | did the restart help | did that fix it | is it good now | what's the current state
  is it happening as we speak | better now? | are errors still being logged | has it gone away | are we in the clear
  did it stop on its own | is it up | recovered? | is it sorted | any better? | is it continuing
  i fixed it, can you confirm | confirm it's healthy now | anything new since | is it still occurring | has it ended
  is it done failing | is it still happening now | has it recovered yet | is it fixed or not | still throwing errors?
  can you re-check | did the errors stop | are we ok now | is it still going wrong | still borked? | is it still on fire
  has it stopped yet | are errors still rolling in | did it heal | can you peek again | is it happy now
  is the issue gone now | are we still down | check if its fixed | is it still failing now | has it been resolved
  still happening or done? | is it back to normal | can you check if it's still broken | any new errors since
  did the rerun work | are we good
host: |
  which host? | which host | what host is it on? | which node failed? | which server is the problem | what box? | where?
  hostname? | which machine should I look at? | where did it fail? | where is this happening | which worker died?
  which box do I ssh into? | is it one host or all of them? | which hosts are affected? | what node is at fault
  on which server did it happen? | where's the problem | which pod? | which instance is broken | culprit host?
  what machine threw the error | bad node? | is it just that one node? | how many hosts have it? | where was it running?
  which executor was it | what server is this on | where do I log in | which cluster is it? | name of the failing host
  which database server | is it only on worker-07? | where is the error coming from? | which one is sick
  which service is at fault? | which vm ran out of space | which host is it | what server | which box is broken
  what node did it fail on | where is it failing | which machine | which worker had the problem
  what host should i log into | on what host | is it a single node or the whole cluster
  which server should i be looking at | where's it running | what machine is this happening on
  which node is the bad one | what's the hostname | which of the workers is it | where do i ssh | on which box
  is it just one machine | which host threw that | where exactly is the fault | what system is broken
  which host failed | what host | which server | which node | what server did it fail on | which host is at fault
  which machine is affected | what box is this on | where did this happen | which node is throwing errors
  which host has the problem | where did it run | host? | what node | which worker is it
  where should i look, which host | which server is down | which container died | what machine do i need to get on
  which host is the culprit | on which node | where is it broken | is it the driver or a worker | which one of the hosts
  where did the error occur | which host is this on | what box is it | which node died | what server is affected
  where's it failing | which machine has the issue | on which host did it fail | which worker blew up | which box tho
  what node is sick | where is it dying | which server do i jump on | hostname pls | what machine's the culprit
  which executor host | which one do i ssh to | what host did the oom happen on | which nodes are hit
  which host was it | what server's the problem | which node is failing | what box did it die on | where did it break
  which machine do i check | what host is throwing this | which worker
meaning: |
  what does ORA-01653 mean? | what does exit code 137 mean? | what is ORA-01555 | what's exit 143? | ORA-00060?
  exit code 137? | explain ORA-12899 | meaning of exit status 127 | what's 137 | what does 137 mean | wtf is ORA-04031
  define SQLSTATE 40001 | what does this error mean? | what does that code mean | what's an OutOfMemoryError?
  what is a FetchFailedException | what does errno 28 stand for? | what is HTTP 429 | translate this error
  decode that exit code | what's SIGKILL? | 137?? | what does OOMKilled mean | never seen ORA-01653, what is it?
  what is error 1205 | what's that error code | look up ORA-00942 | what does "no space left on device" mean?
  what is meant by broken pipe | is exit code 137 an oom? | rc 139 means what | can you explain exit code 1?
  what does the exception mean in plain words | what kind of error is TNS-12541 | what's a deadlock?
  tell me about ORA-01653 | what does return code 2 indicate? | what is that message telling me
  how do I read this exit status | what does exit code 137 mean | whats ORA-01653 | what is exit code 143
  ORA-01555 meaning | what's error 137 | explain exit code 137 | what does this exit code mean | what does SIGTERM mean
  wtf is exit 139 | what does ora-00054 mean? | what on earth is ORA-01653 | 137 is what exactly
  what's exit code 1 mean | i don't know what ORA-00257 is | can you decode SQLSTATE 53100 | what is errno 111
  what's a 503 | exit 137 = oom? | what does rc=137 signify | what's the meaning of that error code
  what does GC overhead limit exceeded mean | what is a broken pipe error | what does ORA-01653 actually mean
  what is exit code 137 | meaning of ORA-01555 | what's exit status 1 | what does the exit code mean
  what is this ORA-01653 thing | can you explain ORA-00060 | what does error 1045 mean | what's SIGSEGV
  exit 137 meaning | what does 143 mean | what does that error actually mean | what's this error saying
  explain that error code | what is code 137 | whats a 137 exit | ORA-01653 means what | what does it mean
  what does connection refused mean | what does heap space mean | translate ORA-01653 for me | what's the 137 about
  why exit code 137 | what does exit 137 mean | what's ORA-01653 | what is a 143 | what does ORA-12899 mean exactly
  exit code 139 is what? | explain exit status 126 | what's that exit code about | what does the error code mean | 137?
  what's ora 01653 | what does exit code 137 even mean | whats sigkill mean | meaning of errno 13
  what is ORA-01653 in english | exit 1 means? | what's a 429 error | eli5 exit code 137
  what does OOMKilled actually mean | what does ORA-01653 mean tho | what is exit code 137? | whats exit 143 mean
  explain ORA-04030 | what's that error code mean | what is SIGKILL | 137 = ? | what does errno 28 mean
help: |
  help | help? | what can you do? | what can I ask you? | how do I use you | commands?
  what questions do you understand? | who are you? | what are you | how does this bot work? | usage | options? | menu
  what do you know how to answer | hello | hi | what are your capabilities | list your commands | how can you help me?
  what else can you tell me | how do I talk to you? | what sort of things can I ask | I'm new here, how do I use this?
  what are you good for | show me what you can do | halp | what does this bot do | are you there?
  help me out, what can I type | features? | what do you support | what can you do | help me | what can i ask
  how do you work | what commands are there | what kind of questions can you answer | how do i use this bot
  what are my options for asking you stuff | what are you able to answer | how does this work
  what should i be asking you | what do you do exactly | can you list what you can do | instructions for using you?
  what questions work | first time using this, what can it do | how do i ask you things | what else do you know
  what can you help with | what do you do | how do i use this | what can i ask here | what are you capable of
  help please | what can you tell me | what kinds of things do you know | show me the commands | how do you work exactly
  what are the things i can ask | what is aria | hey | list what you can answer | what else can you do
  how can you help | give me some example questions | what do i type | what can this bot do | what can you do for me
  what can i ask you about | how do i use you exactly | help pls | what sort of questions do you take
  what do you know how to do | commands | what are you for | what do you even do | how does one use this
  what can i ask u | halp me | what are the commands | what else can i ask | what questions can you handle
  what's this bot for | how do i talk to this thing | what are you able to do | what can you do? lol
  what can i ask you here | how do i use aria | help!! | what do you understand | list of commands?
  what are you capable of doing | what should i ask
sources: |
  sources | which logs did you read? | what did you read | what did you check? | where did you look?
  which hosts did you check? | what did you look at | did you read all the logs? | anything you couldn't reach?
  what could you not read | coverage? | how many lines did you scan? | what time window did you cover?
  which files were searched | did you miss any hosts? | how far back did you look? | did you check the database logs?
  what logs do you have access to
logs: |
  logs for edge-01 | logs from worker-07 | show me the logs on db-01 | any errors on cdp-worker-03?
  check worker-07 too | check db-01 | look at pg-01 as well | what about worker-08? | what does edge-01 say?
  anything on db-01? | include worker-09 | can you also read kafka-02 | logs for vault.internal | logs of the namenode
  pull the logs from etl-01 | try sftp-01 too | what's happening on db-01? | is worker-03 ok? | did you look at db-02?
  check postgres too | logs for metastore | tail edge-01
moment: |
  what happened at 03:05? | what happened at 2:49 pm | anything around 02:10? | show me the logs at 14:49 | 03:09?
  logs around 3am | what was going on at 03:05 on db-01? | errors at 02:00:08 | what did it log near 4:15am
  what about 02:30? | around 2pm? | what was it doing at 01:58 UTC | anything odd just before 03:00? | show 02:45
  what do the logs say at 11:20 pm
search: |
  search OutOfMemoryError | search disk quota | search for timeout | grep refused | grep "no space" on db-01
  find lease renewal | can you search the logs for kerberos? | please grep for task 3.0
  look for connection reset in the logs | search unicorn | any mention of checkpoint? | find "permission denied"
  do the logs mention orders.csv? | grep -i heap | any lines with rollback? | search space on worker-07
  find lines containing batch 42 | does "retrying" appear in the logs? | grep for error | search failed
  search for ORA-01653 | search OutOfMemoryError on db-01 | grep exception | search the logs for disk full
  grep for deadlock | search heap | find timeout in the logs | search memory | grep rerun | search for deploy
  search "exit code 137" | search owner | grep traceback | search for host unreachable

# For ARIA, and beyond it with no model.
other: |
  how big is the heap? | what version of spark is this? | how many executors were there? | which query was it running?
  how much memory does the driver have | what's the table's schema? | how large was the file | which user ran it?
  what port does it listen on? | how much does this job cost | which partition was it writing?
  what is the cron schedule? | what's in the input file | how many cores does it have? | what's the connection string
  which jar was used? | what's the replication factor | what's the batch size? | what is the bucket name
  what's the jdbc driver | what's the repo | what's the grafana link | what's the shuffle setting
  which region is it in | which branch is live | which python version | which warehouse does it use
  which topic does it consume from | how do i get kibana access | how do i install docker | how do i export a csv
  how do i rotate my token | how do i configure parallelism | is the table partitioned | is autoscaling enabled
  is it encrypted at rest | is compression on | does it use parquet | does it support iceberg
  what timezone is the cluster in | what format are the files in | what columns does it have
  what language is it written in | what's the primary key | where is the source code | where are the backups kept
  how many tables are there | how large is the cluster | what's the retention period | write me a query
  show me the ddl | show me the billing | give me a regex | list all dags | what's the vpn address
  what's the admin login | when is the license renewal

# These four are for ARIA only when it is called by name.
action: |
  restart it | can you restart it? | rerun the job | please rerun it for me | kill the query | close the ticket | fix it
  page the dba | can you tell the team? | roll it back | should we roll back? | approve it | delete the temp files
  resolve the ticket | assign it to me | escalate this | go ahead and retry | bump the memory | can you open a jira?
  reboot db-01 | mute this alert | could you clear the task please | make it a P1 | do it | add a work note
  can you fix it for me?
thanks: |
  thanks | thank you | thx | ty | cheers | thanks a lot | nice one | great, thanks | good bot | perfect | got it, thanks
  ok cool | thanks, that helps | much appreciated | awesome | ok | makes sense | nice work | thanks for the summary
  thanks all | noted
unrelated: |
  would a haiku cheer us up? | tell me a joke | what's the weather like? | what's for dinner | who won the game?
  is it friday yet? | sing me a song | write a poem | what's the meaning of life | do you like cats | order me a pizza
  what's the capital of france | how was your weekend? | banana | are you sentient | what's 2 plus 2 | recommend a film
  book me a flight | how old are you | good morning sunshine | make me a sandwich | who is the president
  who invented sql | is pluto a planet | translate this to french | what's your favourite colour
  what's the time in tokyo | purple monkey dishwasher | qwerty zxcv | blah blah blah | it wibble wobble flarp
  when is christmas | why is the sky blue | how do i boil an egg
chatter: |
  on it | looking | I am looking at it now | I'll take this one | ack | brb | lol | ugh | yep | nope | +1 | same here
  agreed | hmm | seriously? | really? | any update? | any luck? | is the rerun done? | eta? | what's your eta
  you there? | you still up? | not again | anyone else seeing this? | is anyone looking at this?
  can someone take a look? | anybody awake? | who is on call for the database? | who's got this one? | who wants coffee?
  what do you think? | thoughts? | when is the standup? | lunch? | shall we jump on a call? | can you join the bridge?
  want me to take over? | do you need a hand? | mind if I restart it? | are you on it? | did you restart it?
  did you get my message? | have you tried the new build? | can you approve my PR? | could you send me the zoom link
  where are you? | can you check the disk on your side? | why did you restart it? | did you deploy that? | right? | no?
  isn't it? | sorry | oh | btw | are you rerunning it or am I? | can you own this one? | who owns this on your side?
  mate can you look at it | folks, is the change live? | the disk was full last week too, right?
  we fixed that already, no? | that's the old cluster, isn't it? | morning all | good night
  logs for edge-01 look fine to me | search is down too | grep shows nothing | show stopper for the release
  explain plan looks fine | what is odd is that it ran yesterday | which is why we moved it | that's why it failed
  what a mess | what a night | how annoying | is right about the heap | ARIA's verdict looks right
  the bot says it's memory | no idea yet | not sure | I don't know why | no clue | rerunning now | I restarted it
  I'll rerun it after the deploy | rerun kicked off | rerun is done | retry failed too | restarted the worker
  it's fixed | fixed it | fixed now | it's still failing | still broken for me | it's back up | all good now
  looks ok now | resolved, closing | the runbook is out of date | I'm following the runbook
  I'll update the runbook tomorrow | we need a runbook for this | found the doc | this happened last week too
  we've seen this before | same as last time | I remember this one | this keeps happening | known issue
  nothing changed on our side | we deployed at 5pm | I rolled back CHG0010001 | CHG0010001 was mine
  that was my change, sorry | finance owns this | that's the platform team's | I paged the dba
  escalating to the network team | handing over to days | it's ours | impact is low | no customer impact
  the dashboard will be late | we have until 6am | I told the stakeholders | this can wait until morning
  it started around 02:00 | it failed at 03:05 | I saw the errors start an hour ago | back in 10 minutes
  I'll be online at 9am | I pasted the stack trace in the ticket | the trace is useless | I checked the logs
  nothing in the logs | I'm reading the logs now | I think it's the network | probably dns | it's always dns
  looks like an oom | the disk is full on db-01 | root cause is a bad file | I'm pretty sure it's memory | I doubt that
  that doesn't look right | good catch | my bad | sorry about that | you're right | fair enough
  I'll write the summary later | I'll do the timeline for the postmortem | let's discuss at standup | let's wait and see
  let me check | let me know if you need help | happy to help | ping me when it's done | call me | keep me posted
  going back to bed | heading out | bumping the memory to 8g | cleared some space on worker-07 | ssh'ing into db-01
  db-01 is fine | worker-03 is back | killed the session | next step is to bump the heap
  we should add an alert for this | we need to fix this properly | someone should own this | will do
  exit code 137 again | 137 means it was killed | I got ORA-01653 yesterday as well | yesterday's run was fine
  it worked last night | give me five minutes | one sec | hold on | wait | working on it | taking a look | checking
  investigating | done | deploying the fix now | fyi the vendor is having an outage
  heads up, I'm restarting the cluster | please don't touch it | don't rerun yet | nobody restart anything
  the job is running again | it finished | waiting on the dba | ticket raised with the vendor | PR is up | merged
  approved | I can't log in | my vpn is down | who broke the build lol | why am I always on call for these
  why is it always at 3am | I hate this job | does anyone have access to that box? | can somebody review this
  do you have the password? | team, should we call it a night? | I wonder if it's worth a postmortem
  should we move this to a huddle? | can we talk tomorrow? | ok if I hand this to you? | sound good?
  I know what caused it | I see what happened | here is what I found | when it finishes I'll close the ticket
  if it fails again page me | see you tomorrow | nice find | great job everyone | welcome back | sure | sure thing
  yes please | no worries | go for it | sounds good | i'm on it | thanks mate | ok restarting now | anyone around?
  i'll check the dashboard | lol same | going to grab a coffee | did you see my dm? | looks like it's the disk again
  we should fix this tomorrow | i've paged the platform team | rerunning it now | it's green now
  i think the deploy broke it | let me look at the runbook | this is the third time this week
  can someone approve my change | nice, that worked | i'll keep an eye on it | who's joining the call?
  sorry was asleep | handing off to EU team | the vendor says they're looking into it | do you want me to page them?
  yeah that's what I thought | give me 5 | need to step away for a bit | i already tried that | ok i'm here
  just woke up | i'm going to restart the scheduler | @ me if it gets worse | can you cover for me tomorrow?
  have you had a look yet? | i'll own this | we had the same thing on tuesday | the fix is in review
  deploy finished at 1 | not my service but happy to help | are you ok to take this? | i don't think a rerun will help
  rerun worked | still waiting for access | that runbook is ancient | customers aren't affected
  i'm not sure about that | looks like worker-07 again | ok going back to sleep | does that work for you?
  did anyone tell finance? | will write this up in the morning | yikes | on my way | can i get a second pair of eyes
  thx for jumping on this | let me know when it's back | how are you doing? | i've seen this before, it's the vendor
  trying a bigger heap | what time are you off? | no changes from us | checking with the dba now
  where's the zoom link? | did you page them already? | it's been failing since 2 | gonna bounce the worker
  did you check the dashboard? | have you got access? | are you still looking? | do you want to take it?
  can you take this one? | will you be around? | did you try restarting it? | have you told the customer?
  can you ping me when it's done? | are you done? | you ok? | need any help? | shall i take over?
  can you share your screen? | did you mean to do that? | could you double check my query? | what are you trying now?
  what did you change? | was that you? | should we get on a call? | shall we tell the client? | can we do this tomorrow?
  who's taking notes? | anyone know the vpn password? | has anyone called him? | i'm restarting it now
  i'll look into it | i've got it | i'm going to try a rerun | i just deployed a fix | i can take this | i need coffee
  i was asleep | i'm checking the change calendar | i'll page the owner | i don't have access | i'm not the owner
  i've asked the dba | i'll send a summary | i agree | we're looking into it | we're still waiting
  we can rerun in the morning | we'll need a postmortem | we rolled back | we changed nothing | we're fine
  that's weird | that's odd | that explains it | that makes sense | that was me | that did it | that didn't work
  this is fine | this looks bad | this again | it's running | it's the same error | it's probably the deploy
  it's not urgent | it should be ok now | it passed | it went through | it's been flaky all week | the rerun is running
  the deploy is done | the owner is on holiday | the sla is 6am | the host is back | the errors have stopped
  the logs are huge | the stack trace points at the driver | the evidence looks solid | the summary is in the ticket
  the impact is small | the change was approved | no errors since the restart | no impact so far | nothing changed
  nobody owns this | not a big deal | not my area | no rush | not yet | never mind | looks good | looks fixed
  looks like a bad deploy | seems fine now | seems to be recovering | might be the network | maybe | could be
  must be the vendor | restarting | retrying | rolling back | paging the dba | escalated | reran it, all green
  bounced it | kicked off a rerun | reverted | closing this | let's rerun it | let's leave it till morning
  let me try something | let me ask around | please hold off | go to bed | get some sleep | take your time | good luck
  well done | haha | oops | wow | oh no | damn | phew | cool | great | yes | no | yeah | nah | k | omw | afk | back
  here | morning | thanks for looking | thanks, I'll take it from here | thank you both | cheers for the help
  thanks, that fixed it | sorry for the noise | sorry to wake you | will check in an hour | will rerun after the fix
  going to bump the heap | about to restart it | still looking | still digging | just got here | joining now
  netops can you look at this | secops can you check the firewall | helpdesk could you take this one
  buddy did you restart it | boss are you around | frontend can you confirm | oncall do you have a minute
  colleague who owns this now | can you look at this when you get a chance | on it, give me a sec | thanks!
  i'll rerun it after lunch | anyone else awake | did you push the fix? | looks like memory to me | i'm calling the dba
  ok that's fixed it | we saw this last week, same thing | brb coffee | can you take over? i'm knackered
  rerun kicked off, watching it | i've updated the ticket | not sure i agree with the bot | let's chat at standup
  the vendor confirmed an outage | are you seeing this too? | nice catch | i'll write the runbook after
  do you know who has the prod creds? | my laptop died | still on it | should be fine now | what a pain
  why does this always happen on my shift lol | ok restarting the worker now | can someone from platform join
  omw to my laptop | yeah saw it | i'll take a look in 5 | is anyone from dba online? | can you grab this one, i'm off
  reran, fingers crossed | that's the third one tonight | i blame the vendor | want to pair on it?
  did you already restart it? | lol classic | ok i'm going to bump memory and retry | pinged the owner
  we really need to fix this job | do you have a sec | see my comment on the ticket | i think it's the same as last week
  cheers, going back to bed | it's back | no idea tbh | waiting on approval | shout if you need me
  i'm not seeing any errors now | hmm weird | let's not touch it till morning | who's driving this?
  are we doing a postmortem? | deploy went out at 11 fyi | good call | can you +1 my PR
  can you take a look when you're up? | can you keep an eye on it? | are you free? | are you near a laptop?
  did you hear back from them? | have you slept? | who's leading this? | who else is up? | who's writing the postmortem?
  are we calling it? | are we meeting about this? | do we need a bridge? | shall we wrap up? | is anybody on this?
  is someone handling it? | has anyone replied? | anyone have a minute? | can anybody help? | could someone confirm?
  everyone ok with that? | what did the vendor say? | what did they say? | when are you back?
  how's it going on your end? | what are you seeing? | which one did you pick? | why did you do that? | do you agree?
  makes sense? | you around? | want a hand? | should i call you? | can i call you? | would you mind? | got a minute?
  did you see that? | you on it? | what a surprise | what a day | what a joke | how odd | how lovely | why me
  who knows | whatever | where was i | when it rains it pours | looking into it now | i'll take it
  can someone restart the scheduler | thanks, going to bed | did you get a chance to look?
  it's probably the disk again | is this yours? | rerun is going | i've told finance
  anyone know who's on call for network? | ok it passed this time | we need to fix that runbook | sorry, was afk
  i'm going to roll back the change | can you hop on a call? | this job is cursed | let me know how it goes
  errors stopped around 3 | do you need anything from me? | yep same error | will pick it up tomorrow
  i doubt it's memory | has anybody told the customer? | nice work all | what a way to start the week
  are you still awake? | escalating to dba | ticket's updated | i can't ssh in | good spot
