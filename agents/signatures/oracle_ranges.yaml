# Oracle numbers its errors by component, so the range says what a code that oracle.yaml does not list is about.

- id: oracle-range-storage
  class: disk
  fallback: true
  match:
    - 'ORA-0*(?:20[0-7]|21[04]|22[17]|25[0-9]|27[0-2]|3[0-2]\d|33[0-4]|34\d|35[1-5]|36[5-9]|37[2-6]|11[1-2]\d|114[57]|115[1-7]|117\d|118[67]|120\d|125\d|157[89]|16[2-5]\d|168[0-8]|169[1-4]|32[13]\d)\b'
    - 'ORA-(?:150[1-9]\d|1950[0-9]|1951[0-3]|198[01]\d|270[0-9]\d|1750\d)\b'
  unless: 'Permission denied|No such file|file already exists'
  label: Oracle cannot use its storage
  explanation: The code is in a range that Oracle keeps for control files, redo logs, datafiles, ASM and the space in them.
  rerun: will_fail
  owner: platform
  next: Run oerr with the code, then look in the alert log at that time for the file and the operating system's error.
  warning: Do not delete datafiles, redo logs or archived logs by hand.
  examples:
    - 'ORA-00312: online log 2 thread 1: ''/u02/oradata/redo02.log'' cannot be read'
    - 'ORA-15032: not all alterations performed on the disk group'

- id: oracle-range-network
  class: network
  fallback: true
  match: '(?:ORA|TNS)-(?:121[5-7]\d|122\d\d|125[3-9]\d|126[01]\d|2750\d|2927[36]|2886[2-5])\b|TNS-005[0-3]\d\b'
  label: Oracle Net failed
  explanation: The code is in the range of Oracle Net, which carries calls between a client, the listener and the database.
  rerun: may_help
  owner: platform
  remote: true
  next: Run tnsping from the client, then read listener.log and sqlnet.log at that time.
  examples: 'ORA-12566: TNS:protocol error'

- id: oracle-range-security
  class: auth
  fallback: true
  match: 'ORA-0*(?:10(?:04|40)|17[01]1|19[1-9]\d|28[0-4]\d\d|28[7-8][5-9]\d|290[0-4]\d|126[3-9]\d|47[3-4]\d\d)\b|TNS-01(?:169|189|190)\b'
  label: Oracle refused access
  explanation: The code is in a range that Oracle keeps for users, roles, passwords, wallets and encryption.
  rerun: will_fail
  next: Run oerr with the code, then check the account in DBA_USERS, its grants and the wallet's status.
  examples: 'ORA-28003: password verification for the specified password failed'

- id: oracle-range-data
  class: data
  fallback: true
  match: 'ORA-0*(?:140[0-7]|142[68]|148[0-3]|18[0-7]\d|229\d|1289\d|130[0-4]\d|133[4-6]\d|140(?:74|8\d|9[6-9])|1440\d|192[0-2]\d|310(?:1[01]|61)|404[4-7]\d|2678[67])\b|\bLPX-\d{5}'
  label: Oracle rejected the data
  explanation: The code is in a range that Oracle keeps for values, dates, constraints, partitions, XML and JSON.
  rerun: will_fail
  owner: supplier
  next: Run oerr with the code, then find the rejected row with DML error logging or the loader's bad file.
  examples:
    - 'ORA-01846: not a valid day of the week'
    - 'ORA-14097: column type or size mismatch in ALTER TABLE EXCHANGE PARTITION'

- id: oracle-range-statement
  class: code
  fallback: true
  match: 'ORA-0*(?:9\d\d|100\d|17[2-9]\d|22[0-7]\d|40[6-9]\d|65[0-9]\d|14[01][0-5]\d|229\d\d|304[89]\d|320[3-4]\d|3810\d)\b|\bPLS-\d{5}|\bSP2-0(?:734|042|552)\b'
  label: Oracle rejected the statement
  explanation: The code is in a range that Oracle keeps for SQL and PL/SQL that it cannot parse, compile or run.
  rerun: will_fail
  owner: job
  next: Run oerr with the code, and compare the statement with the last version that worked.
  examples:
    - 'ORA-00996: the concatenate operator is ||, not |'
    - 'PLS-00382: expression is of wrong type'

- id: oracle-range-setup
  class: config
  strength: hint
  fallback: true
  match:
    - 'ORA-0*(?:[6-9]\d|1[0-3]\d|2[0-9]\d|4[0-3]\d|7[0-2]\d|8[2-4]\d|10[7-9]\d|12[6-9]\d|13[0-7]\d|15[0-6]\d|20[0-9]\d|16\d{3}|19[5-9]\d\d|26[6-9]\d\d|27[1-4]\d\d|285\d\d|29[27-8]\d\d|31[67]\d\d|320[01]\d|38[78]\d\d|39\d{3}|65\d{3})\b'
    - 'RMAN-(?:0[124-8]|1[01]|20)\d{3}\b|\b(?:LRM|KUP|UD[EI]|IMP|EXP|DIM|SP2|NL|PRC[A-Z]|PRV[A-Z]|DBT|INS|DGM)-\d{4,5}\b|TNS-01\d{3}\b|SQL\*Loader-\d|\bDP[IY]-[1-3]\d{3}\b'
  label: Oracle is not set up for this
  explanation: The code belongs to Oracle's parameters, recovery, standby or utilities, where a setting or an option is the usual fault.
  rerun: will_fail
  owner: platform
  next: Run oerr with the code, then compare the command and the parameters with those of the last good run.
  examples:
    - 'RMAN-05541: no archived logs found in target database'
    - 'ORA-65011: Pluggable database SALES does not exist'
    - 'ORA-16698: member has a LOG_ARCHIVE_DEST_n parameter with SERVICE attribute set'

- id: oracle-range-goldengate
  class: config
  strength: hint
  fallback: true
  match: 'ERROR\s{1,4}OGG-(?!01668)\d{5}\b'
  label: GoldenGate stopped on an error
  explanation: GoldenGate stopped a process. Its parameters, its checkpoints or the database's logging are the usual fault.
  rerun: will_fail
  owner: platform
  next: Run VIEW REPORT for the process in GGSCI, and read the lines before this one in ggserr.log.
  examples: 'ERROR OGG-00303 Unable to open the definitions file'

- id: oracle-range-application
  class: code
  strength: hint
  fallback: true
  match: 'ORA-20\d{3}\b'
  label: The application raised its own error
  explanation: Codes from 20000 to 20999 are raised on purpose by PL/SQL code, not by Oracle.
  rerun: will_fail
  owner: job
  next: Find the RAISE_APPLICATION_ERROR at the first ORA-06512 line, and see what it checks.
  examples: 'ORA-20104: the batch is not open'
