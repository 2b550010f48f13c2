- id: goldengate-row-rejected
  class: data
  match: 'OGG-0(?:1296|1163|1161|1168|1151|0918|3517|3533)\b'
  label: Replicat cannot apply a row
  explanation: 'A change in the trail does not fit the target: the row is missing or already there, or the two tables differ.'
  rerun: will_fail
  owner: supplier
  values:
    table: 'mapping from \S{1,200} to ([\w$#.]{1,200}\w)'
  next: Read the discard file for the row and the database's own error, then compare both tables' columns and keys.
  warning: HANDLECOLLISIONS and skipping the transaction both leave the target out of step.
  examples:
    - 'ERROR OGG-01296 Error mapping from SALES.ORDERS to DW.ORDERS.'
    - 'ERROR OGG-01163 Bad column length (40) specified for column NOTE in table SALES.ORDERS, maximum allowable length is 20.'

- id: goldengate-log-missing
  class: data
  strength: plausible
  match:
    - 'OGG-\d{5}.{0,200}(?:Could not find archived log|No valid log files for current redo sequence|Encountered SCN .{1,60} that is not greater)'
    - 'OGG-0(?:1091|1496)\b.{0,300}No such file'
    - 'OGG-\d{5}.{0,120}(?:Incompatible record|Bad trail record|Missing trail file)'
  label: GoldenGate needs a log or trail file that is gone
  explanation: The archived log or trail file at the process's checkpoint was deleted or is damaged.
  rerun: will_fail
  owner: platform
  next: Run INFO with SHOWCH for the sequence that it needs, and restore that file.
  warning: Moving the checkpoint forward loses the changes in between.
  examples:
    - 'ERROR OGG-00446 Could not find archived log for sequence 4410 thread 1 under default destinations'
    - 'ERROR OGG-01028 Incompatible record (101) in ./dirdat/aa000120, rba 5521 when getting trail header'

- id: goldengate-setup
  class: config
  match: 'ERROR\s{1,4}OGG-(?:00014|00041|00212|00303|00396|00414|00425|00528|00529|00717|00730|01044|02022|02030|02091|10(?:10[37]|14[1-4]|151))\b'
  label: GoldenGate's parameters or the database's logging are wrong
  explanation: The parameter file has an error, or the database is not prepared for capture.
  rerun: will_fail
  owner: platform
  next: Check the parameter file with checkprm, and check ENABLE_GOLDENGATE_REPLICATION and supplemental logging.
  examples:
    - 'ERROR OGG-02091 Operation not supported because enable_goldengate_replication is not set to true.'
    - 'ERROR OGG-10141 (ext1.prm) line 4 column 1: Parsing error, value "x" syntax error.'

- id: goldengate-collector
  class: network
  strength: plausible
  match: 'ERROR\s{1,4}OGG-0(?:1224|1232|1031|1223)\b.{0,300}(?:TCP|network)'
  unless: 'refused|already in use|Access denied|lock'
  label: GoldenGate cannot send its trail
  explanation: The pump lost its connection to the Manager or the collector on the target.
  rerun: may_help
  owner: platform
  remote: true
  next: Check that the target's Manager runs, and that its port and DYNAMICPORTLIST are open in the firewall.
  examples: 'ERROR OGG-01232 Receive TCP params error: TCP/IP error 104, endpoint: dw-01:7819.'

- id: goldengate-trail-locked
  class: db_lock
  match: 'OGG-\d{5}.{0,300}Unable to lock file'
  label: Another process holds the trail file
  explanation: An earlier collector or process still holds the lock on the trail file.
  rerun: may_help
  owner: platform
  next: Find the process id in the message on the target, and stop it if it is an orphan.
  examples: 'ERROR OGG-01031 There is a problem in network communication (Reply received is Unable to lock file "./dirdat/rt000012")'

- id: goldengate-abended
  role: symptom
  strength: hint
  match: 'OGG-01668\b|OGG-00664\b|OGG-00665\b|OGG-01004\b'
  label: A GoldenGate process abended
  explanation: The process stopped because of an error that is reported beside this line.
  next: Run VIEW REPORT for the process, and read the first ERROR.
  examples: 'ERROR OGG-01668 PROCESS ABENDING.'
