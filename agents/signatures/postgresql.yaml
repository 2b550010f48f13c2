- id: postgresql-connections
  class: quota
  strength: certain
  match:
    - 'too many clients already'
    - 'remaining connection slots are reserved'
    - 'too many connections for (role|database)'
    - 'no more connections allowed \(max_client_conn\)'
    - '(ERROR|FATAL|closing because|pooler error): {1,2}query_wait_timeout'
    - 'number of requested standby connections exceeds'
    - 'all replication slots are in use'
    - 'SQLSTATE[ :=\[(]{1,3}53300'
    - 'schon zu viele Verbindungen'
    - 'trop de clients sont déjà connectés'
    - 'tenemos demasiados clientes'
    - 'уже слишком много клиентов'
    - '已经有太多的客户'
    - 'could not create semaphores'
  label: PostgreSQL connection limit reached
  explanation: All connection slots of the server, role or pooler were taken.
  rerun: may_help
  owner: platform
  remote: true
  who:
    - actor: postgresql-session
      find: most
      part: session
      says: They were held by {who}.
      headline: taken by {who}
  next:
    - 'Run: select usename, client_addr, state, count(*) from pg_stat_activity group by 1, 2, 3'
    - Have {application|the busiest client} close its idle connections, or put a pooler in front.
  warning: Raising max_connections needs a restart and more memory, and does not stop a leak.
  examples:
    - 'FATAL:  sorry, too many clients already'

- id: postgresql-deadlock
  class: db_lock
  strength: certain
  match:
    - '(ERROR|DeadlockDetected\)?):? {1,2}(40P01: )?deadlock detected'
    - 'detected deadlock while waiting for'
    - 'Process \d{1,10} waits for \w{1,30} on .{1,120}blocked by process'
    - 'SQLSTATE[ :=\[(]{1,3}40P01'
    - 'Verklemmung \(Deadlock\) entdeckt'
    - 'Bloquage mortel'
    - 'interblocage \(deadlock\)'
    - 'se ha detectado un deadlock'
    - 'impasse detectado'
    - 'обнаружена взаимоблокировка'
    - '检测到死锁'
  label: PostgreSQL deadlock
  explanation: Two transactions waited on each other, so one was cancelled.
  rerun: may_help
  owner: job
  values:
    table: 'in relation "([^"]{1,128})"'
  who:
    - actor: postgresql-session
      part: other session
      id: '(?:blocked by process|holding the lock:) (\d{1,10})'
      says: The other side was {who}.
      headline: with {who}
    - {actor: postgresql-session, find: own, part: session, says: 'The one cancelled was {who}.'}
  next:
    - Retry the cancelled transaction.
    - Make both take their locks in the same order; the server log's DETAIL lines have the two statements.
  examples:
    - "ERROR:  deadlock detected\nCONTEXT:  while updating tuple (0,4) in relation \"orders\""

- id: postgresql-lock-timeout
  class: db_lock
  strength: certain
  match:
    - 'canceling statement due to lock timeout'
    - 'could not obtain lock on (row|relation)'
    - 'could not serialize access due to'
    - 'tuple concurrently (updated|deleted)'
    - 'Serializable isolation violation on table'
    - 'due to statement timeout[\s\S]{0,200}while (locking|updating|deleting) tuple'
    - 'SQLSTATE[ :=\[(]{1,3}55P03'
    - 'replication slot "[^"]{1,100}" is (?:already )?active'
    - 'database "[^"]{1,100}" is being accessed by other users'
    - 'lock file "postmaster\.pid" already exists'
  label: Lock wait or write conflict
  explanation: Another transaction held or changed what this one needed.
  rerun: may_help
  owner: job
  next:
    - 'Look at the holder: select * from pg_stat_activity where pid = {blocker|any(pg_blocking_pids(WAITING_PID))}'
    - Have its owner commit, or end it with select pg_terminate_backend({blocker|PID}), which rolls its work back.
    - Retry, and set idle_in_transaction_session_timeout.
  examples:
    - 'ERROR:  canceling statement due to lock timeout'

- id: postgresql-lock-wait
  class: db_lock
  strength: likely
  match:
    - 'process \d{1,10} still waiting for \w{1,30} on'
  label: Session waiting on a lock
  explanation: A statement has been queued behind another transaction for longer than deadlock_timeout.
  rerun: may_help
  owner: job
  who:
    - actor: postgresql-session
      part: blocker
      id: 'holding the lock: (\d{1,10})'
      says: The lock was held by {who}.
      headline: held by {who}
  next:
    - 'Look at the holder: select * from pg_stat_activity where pid = {blocker|PID}'
    - Have its owner commit, or end it with select pg_terminate_backend({blocker|PID}), which rolls its work back.
  examples:
    - "LOG:  process 811 still waiting for ShareLock on transaction 9921 after 1000.1 ms\nDETAIL:  Process holding the lock: 790. Wait queue: 811."

- id: postgresql-recovery-conflict
  class: db_lock
  strength: certain
  match:
    - 'due to conflict with recovery'
  label: Query conflicted with replication
  explanation: The standby cancelled a query so that it could apply changes from the primary.
  rerun: may_help
  owner: platform
  next:
    - Check pg_stat_database_conflicts on the standby.
    - Raise max_standby_streaming_delay, or turn on hot_standby_feedback and watch bloat on the primary.
  examples:
    - 'ERROR:  canceling statement due to conflict with recovery'

- id: postgresql-disk-full
  class: disk
  strength: certain
  match:
    - 'could not (extend|write to|write block \d{1,12} (of|in)) .{0,200}(No space left|wrote only)'
    - 'errors\.DiskFull\)?:? (?!could not resize shared)'
    - 'temporary file size exceeds .?temp_file_limit'
  label: PostgreSQL is out of space
  explanation: The server could not write {path|data, WAL or temporary files} for lack of space.
  rerun: will_fail
  owner: platform
  values:
    path: '(?:file|directory) \\?"([^"\\]{1,300})'
    tablespace: 'pg_tblspc/(\d+)'
  who:
    - {actor: postgresql-session, find: own, part: session, says: 'The write that failed was by {who}.'}
  next:
    - In the data directory, run df -h {folder|. pg_wal pg_tblspc/*}
    - Check pg_replication_slots and pg_stat_archiver for retained WAL, and look for queries that spill.
  warning: Deleting files from pg_wal corrupts the cluster.
  examples:
    - 'PANIC:  could not write to file "pg_wal/xlogtemp.811": No space left on device'
    - 'ERROR:  could not extend file "pg_tblspc/16385/PG_14_202107181/16384/16400": No space left on device'

- id: postgresql-corruption
  class: disk
  strength: certain
  match:
    - 'invalid page (header )?in block \d'
    - 'page verification failed'
    - 'could not read blocks? [\d.]{1,24} (in|of) (file|relation)'
    - 'missing chunk number \d{1,10} for toast value'
    - 'could not locate a valid checkpoint record'
    - 'contains unexpected zero page at block'
    - 'could not access status of transaction'
    - 'could not (fsync|fdatasync) (log )?file'
    - 'found xmin \d+ from before relfrozenxid'
    - 'compressed (?:pglz |lz4 )?data is corrupt'
    - 'incorrect checksum in control file'
    - 'replication checkpoint has wrong magic'
  label: PostgreSQL data is corrupt
  explanation: A page, index or WAL file is damaged or missing.
  rerun: will_fail
  owner: platform
  next:
    - Copy the data directory before changing anything, and check dmesg -T.
    - Fail over or restore; a damaged index only needs REINDEX.
  warning: pg_resetwal and zero_damaged_pages discard data.
  examples:
    - 'ERROR:  invalid page in block 4412 of relation base/16384/24576'

- id: postgresql-memory
  class: oom
  strength: certain
  match:
    - 'Failed on request of size \d'
    - '(ERROR|FATAL): {1,2}(53200: )?out of memory'
    - 'out of memory for query result'
    - 'could not resize shared memory segment'
    - 'Ran out of memory retrieving query results'
  label: PostgreSQL ran out of memory
  explanation: A backend could not get private or shared memory.
  rerun: may_help
  owner: platform
  who:
    - {actor: postgresql-session, find: own, part: session, says: 'It was serving {who}.'}
  next:
    - Check work_mem against the number of sessions and parallel workers; in a container, check the size of /dev/shm.
    - For a client, fetch through a server-side cursor.
  examples:
    - "ERROR:  out of memory\nDETAIL:  Failed on request of size 8192 in memory context \"ExecutorState\"."

- id: postgresql-backend-killed
  class: oom
  strength: likely
  match:
    - '\(PID \d{1,10}\) was terminated by signal 9\b'
  label: Backend killed, probably for memory
  explanation: A server process got SIGKILL, probably from the kernel's OOM killer, and every session was reset.
  rerun: may_help
  owner: platform
  who:
    - {actor: postgresql-session, part: session, id: '\(PID (\d{1,10})\)', says: 'It was serving {who}.'}
  next:
    - Confirm it in dmesg -T, and read the statement in the DETAIL line.
    - Lower work_mem or the number of connections, or add memory.
  examples:
    - 'LOG:  server process (PID 8112) was terminated by signal 9: Killed'

- id: postgresql-lock-table
  class: quota
  match:
    - 'might need to increase .?max_(pred_)?locks_per_transaction'
    - '(ERROR|FATAL|WARNING): {1,2}out of shared memory'
  label: Lock table is full
  explanation: Transactions locked more objects than the shared lock table holds, often because of many partitions.
  rerun: will_fail
  owner: platform
  next:
    - Touch fewer tables or partitions in each transaction.
    - Raise max_locks_per_transaction, which needs a restart.
  examples:
    - "ERROR:  out of shared memory\nHINT:  You might need to increase max_locks_per_transaction."

- id: postgresql-unavailable
  class: service_down
  strength: likely
  match:
    - 'the database system is (shutting down|starting up|in recovery mode|not (yet )?accepting connections)'
    - 'terminating connection (due to unexpected postmaster exit|because of crash of another server process)'
    - '(on socket|connect to server).{0,80}: No such file or directory'
    - 'pgbouncer cannot connect to server'
    - 'server login has been failing'
    - 'Datenbanksystem (?:fährt herunter|startet)'
    - 'système de bases? de données (?:se lance|s''arrête)'
    - 'система баз данных (?:запускается|останавливается)'
    - 'SQL ?STATE[ :=\[(]{1,3}57P0[123]'
  label: PostgreSQL is down or restarting
  explanation: The server is stopping, starting or recovering, and takes no connections.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Read the server log from before the restart.
    - Check pg_isready, and rerun when it accepts connections.
  examples:
    - 'FATAL:  the database system is in recovery mode'

- id: postgresql-refused
  class: service_down
  strength: plausible
  match:
    - 'Connection refused\s{1,20}Is the server running on (?:that )?host'
    - 'Connection to \S{1,200} refused\. Check that the hostname and port are correct and that the postmaster'
  label: PostgreSQL refused the connection
  explanation: Nothing was listening on {port|that port} of {host|the server}. PostgreSQL is down, or listens elsewhere.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:server at "|on host "|Connection to (?=\S+:\d))([\w.-]+)'
    port: '(?:\bport |Connection to \S+:)(\d+)'
  who:
    - {actor: postgresql-server, find: latest, part: server, says: 'The last to start there was {who}.'}
  next:
    - Run pg_isready -h {host|HOST} -p {port|PORT}, and read the end of the server's log.
    - If it is up, compare its port and listen_addresses with the job's settings.
  examples:
    - "connection to server at \"pg-01\" (10.0.0.5), port 5432 failed: Connection refused\n\tIs the server running on that host"

- id: postgresql-stopped
  class: service_down
  strength: likely
  match:
    - 'received (fast|immediate|smart) shutdown request'
    - 'terminating connection due to administrator command'
    - 'database system was (interrupted|not properly shut down)'
  label: PostgreSQL was stopped
  explanation: The server or its sessions were stopped on request, or it went down uncleanly.
  rerun: may_help
  owner: platform
  next:
    - Check for a deployment, failover, maintenance window or pg_terminate_backend() call at this time.
    - Confirm that the server is back, then rerun.
  examples:
    - 'LOG:  received fast shutdown request'

- id: postgresql-login
  class: auth
  strength: certain
  match:
    - '(password|Peer|Ident|LDAP|GSSAPI|PAM|certificate) authentication failed for user'
    - 'fe_sendauth: no password supplied'
    - 'FATAL: {1,2}role "[^"]{1,100}" (does not exist|is not permitted to log in)'
    - 'SQLSTATE[ :=\[(]{1,3}28P01'
    - 'Passwort-Authentifizierung f'
    - 'authentification par mot de passe .{1,2}chou'
    - 'autentifi?caci.n password fall'
    - 'autenticação do tipo (?:senha|password) falhou'
    - 'не прошёл проверку подлинности'
    - 'The server requested (?:password|SCRAM)-based authentication, but no password'
  label: PostgreSQL login rejected
  explanation: The server refused the password or the role of {user|this client}.
  rerun: will_fail
  owner: job
  values:
    user: '(?:user|role) "([^"]{1,100})"'
    reason: '(password does not match|has an expired password|has no password assigned|not permitted to log in|(?<=" )does not exist)'
  who:
    - {actor: postgresql-session, find: own, part: session, says: 'The attempt came from {who}.'}
  next:
    - Check whether the password of {user|the role} was changed or has expired (\du {user|ROLE} in psql).
    - Update the job's stored secret, or the role.
  examples:
    - 'FATAL:  password authentication failed for user "etl"'
    - "FATAL:  password authentication failed for user \"etl\"\nDETAIL:  User \"etl\" has an expired password."

- id: postgresql-hba
  class: auth
  strength: certain
  match:
    - 'no pg_hba\.conf entry for'
    - 'pg_hba\.conf rejects (?:replication )?connection'
    - 'pg_hba\.conf-Eintrag'
  label: pg_hba.conf does not let the client in
  explanation: No rule in pg_hba.conf admits {user|this user} from {client|this address} to {database|this database}.
  rerun: will_fail
  owner: platform
  values:
    user: 'user "([^"]{1,100})"'
    client: 'for host "([^"]{1,100})"'
    database: 'database "([^"]{1,100})"'
  next:
    - 'See the rules in force, and who last changed the file: select * from pg_hba_file_rules'
    - Add a rule for {user|the user} from {client|the client} above any that rejects it, then select pg_reload_conf().
  warning: A trust rule lets anyone at that address in without a password.
  examples:
    - 'FATAL:  no pg_hba.conf entry for host "10.0.0.7", user "etl", database "sales", no encryption'

- id: postgresql-privilege
  class: auth
  strength: certain
  match:
    - 'permission denied (for (table|relation|schema|database|sequence|function|view|materialized view)|to (create|set)) '
    - 'must be (owner of (table|relation|view|schema|database|function|extension)|superuser)'
    - 'violates row-level security policy'
    - 'keine Berechtigung für (?:Tabelle|Relation|Schema)'
    - 'droit refusé pour'
    - 'permiso denegado (?:a la|al)'
    - 'нет доступа к (?:таблице|схеме|отношению)'
    - 'SQL ?STATE[ :=\[(]{1,3}42501'
  label: PostgreSQL privilege missing
  explanation: The role lacks a grant on {table|the object}. A table that is recreated loses its grants.
  rerun: will_fail
  owner: platform
  values:
    table: 'permission denied for (?:table|relation) (\w{1,128})'
  who:
    - {actor: postgresql-session, find: own, part: session, says: 'The statement came from {who}.'}
  next:
    - Grant {user|the role} the privilege on {table|the object}, with USAGE on its schema; \dp {table|TABLE} shows today's.
    - Use ALTER DEFAULT PRIVILEGES so that new tables keep it.
  examples:
    - 'ERROR:  permission denied for table orders'

- id: postgresql-bad-rows
  class: data
  strength: certain
  match:
    - 'violates (unique|not-null|foreign key|check|exclusion) constraint'
    - 'invalid input (syntax for (type |integer)|value for enum)'
    - 'value too long for type'
    - 'numeric field overflow'
    - '(integer|smallint|bigint|date/time field value) out of range'
    - 'is out of range for type'
    - 'invalid byte sequence for encoding'
    - 'extra data after last expected column'
    - 'missing data for column'
    - 'unterminated CSV quoted field'
    - 'no partition of relation .{1,130} found for row'
    - 'command cannot affect row a second time'
    - 'more than one row returned by a subquery'
    - 'could not create unique index'
    - '\bERROR: {1,2}division by zero'
    - 'verletzt (?:Unique|Not-Null|Fremdschlüssel|Check)-Constraint'
    - '(?:rompt|viole) la contrainte'
    - 'viola (?:la |a )?restri(?:cción|ção)'
    - 'нарушает ограничение'
    - '违反(?:了)?(?:唯一|非空|外键)约束'
    - 'SQL ?STATE[ :=\[(]{1,3}(?:2350[235]|23514|22P0[24]|2200[1378])'
    - 'malformed (?:array|record) literal'
    - 'unsupported Unicode escape sequence'
    - 'has no equivalent in encoding'
    - 'index row (?:size|requires) \d+ .{0,40}maximum'
    - '(?:literal|unquoted) (?:carriage return|newline) found in data'
    - 'column "[^"]{1,100}" (?:of relation \S{1,130} )?contains null values'
  label: PostgreSQL rejected the rows
  explanation: A row for {table|the table} breaks a constraint or does not fit its column.
  rerun: will_fail
  owner: supplier
  values:
    constraint: 'constraint "([^"]{1,128})"'
    fault: '(duplicate key|null value|foreign key|value too long|out of range|overflow|invalid input syntax for (?:type )?\w+)'
  next:
    - Read the DETAIL and CONTEXT lines for the key, line and column.
    - Correct the rows, and check whether an earlier run loaded some of them.
  examples:
    - 'ERROR:  duplicate key value violates unique constraint "orders_pkey"'
    - 'ERROR:  invalid input syntax for type integer: "n/a"'

- id: postgresql-missing-object
  class: data
  strength: plausible
  match:
    - '(relation|schema) \\?"[^"]{1,200}" does not exist(?!, skipping)'
    - 'column \S{1,200} (of relation \S{1,130} )?does not exist(?!, skipping)'
    - 'is of type .{1,60} but expression is of type'
    - 'cached plan must not change result type'
  label: Table or column is missing
  explanation: The query expects a table, column or type that the schema does not have.
  rerun: will_fail
  owner: job
  values:
    table: 'relation "([^"]{1,200})"'
  next:
    - Check for a migration or upstream load that changed {table|it} or has not run.
    - Check search_path and the quoting of upper-case names.
  examples:
    - 'ERROR:  relation "staging.orders" does not exist'

- id: postgresql-sql-bug
  class: code
  strength: likely
  match:
    - 'syntax error at (or near|end of input)'
    - 'operator does not exist:'
    - 'ERROR: {1,2}function .{1,200} does not exist'
    - 'must appear in the GROUP BY clause'
    - 'column reference .{1,130} is ambiguous'
    - 'no unique or exclusion constraint matching the ON CONFLICT'
    - 'cannot run inside a transaction block'
    - 'because other objects depend on it'
    - 'stack depth limit exceeded'
    - 'can''t adapt type'
    - 'missing FROM-clause entry for'
    - 'subquery in FROM must have an alias'
    - 'INSERT has more (?:expressions|target columns) than'
    - 'could not determine data type of parameter'
    - 'The column index is out of range'
    - 'No value specified for parameter'
    - 'No results were returned by the query'
    - 'Can''t infer the SQL type to use'
    - 'Tried to send an out-of-range integer as a 2-byte'
    - 'query has no destination for result data'
    - 'aggregate functions are not allowed in'
  label: Invalid PostgreSQL statement
  explanation: The statement is not valid for this schema as written.
  rerun: will_fail
  owner: job
  next:
    - Read the STATEMENT line and run it by hand.
    - Fix or revert the latest change to it.
  examples:
    - 'ERROR:  syntax error at or near "FROM" at character 18'

- id: postgresql-setup
  class: config
  strength: likely
  match:
    - 'FATAL: {1,2}database "[^"]{1,100}" does not exist'
    - 'database files are incompatible with server'
    - 'because of server version mismatch'
    - 'SCRAM authentication requires libpq'
    - 'The authentication type 10 is not supported'
    - 'server does not support SSL, but SSL was required'
    - 'could not open extension control file'
    - 'prepared statement \S{1,60} (already exists|does not exist)'
    - 'requires .?wal_level.? ?>= ?.?logical'
    - 'data directory .{1,200} has (invalid permissions|wrong ownership|group or world access)'
    - 'unsupported startup parameter'
    - 'because of insufficient parameter settings'
    - 'is a lower setting than on the (?:master|primary)'
    - 'database system identifier differs between'
    - 'must be loaded via .?shared_preload_libraries'
    - 'extension "[^"]{1,60}" is not available'
    - 'unsupported version \([\d.]+\) in file header'
    - 'no schema has been selected to create in'
    - 'private key file .{1,200} has group or world access'
    - 'could not load (?:server certificate file|private key file|\S{0,200}pg_hba\.conf|library ")'
    - 'FATAL: {1,2}could not access (?:private key )?file "[^"]{1,200}": No such file'
    - 'invalid (?:authentication method|connection type|IP mask|CIDR mask in address) "'
  label: PostgreSQL setup is wrong
  explanation: A setting, version or connection target does not fit this server.
  rerun: will_fail
  owner: platform
  next:
    - Check {setting|the setting or file named}, and what last changed it.
    - Check that the connection points at the primary, the right database and a suitable pooler mode.
  examples:
    - 'FATAL:  could not access file "pg_cron": No such file or directory'

- id: postgresql-bad-setting
  class: config
  strength: likely
  match:
    - 'unrecognized configuration parameter'
    - 'configuration file .{1,200} contains errors'
    - 'invalid value for parameter "'
    - 'is outside the valid range for parameter "'
    - 'parameter "[\w.]{1,80}" requires a (?:Boolean|numeric|integer) value'
    - 'syntax error in file "[^"]{1,200}" line \d'
    - 'must be less than "?max_connections'
  label: PostgreSQL setting is invalid
  explanation: The server does not accept {setting|a line of its configuration} as it is written.
  rerun: will_fail
  owner: platform
  values:
    setting: '(?:parameter "|postgres: "?(?=\w+"? \())([\w.]{1,80})'
    value: '(?:parameter "[\w.]+": |near token )"([^"]{1,80})"'
    path: 'file "([^"]{1,200})"'
    line: '" line (\d+)'
  next:
    - Correct {setting|the line} in {path|postgresql.conf or postgresql.auto.conf}.
    - 'Check the files before a restart, as the server''s user: postgres -D DATA_DIRECTORY -C {setting|port}'
  examples:
    - 'LOG:  invalid value for parameter "work_mem": "64 megs"'
    - 'LOG:  syntax error in file "/etc/postgresql/15/main/postgresql.conf" line 2, near token "GiB"'

- id: postgresql-shared-memory
  class: config
  strength: certain
  match:
    - 'could not map anonymous shared memory'
  label: PostgreSQL asks for too much memory
  explanation: At its start it asked for {bytes|too many} bytes. That follows from shared_buffers, max_connections and huge_pages.
  rerun: will_fail
  owner: platform
  values:
    bytes: 'currently (\d+) bytes'
  next:
    - Compare shared_buffers and huge_pages with free -h, and see what last changed them.
  examples:
    - "FATAL:  could not map anonymous shared memory: Cannot allocate memory\nHINT:  To reduce the request size (currently 68719476736 bytes), reduce"

- id: postgresql-read-only
  class: config
  strength: likely
  match:
    - 'cannot execute [A-Z ]{1,30} in a read-only transaction'
  label: PostgreSQL is read-only
  explanation: The job wrote to a standby, or to a server, database or role that has been set read-only.
  rerun: will_fail
  owner: platform
  next:
    - 'Run as the job''s role: select pg_is_in_recovery(), current_setting(''default_transaction_read_only'')'
    - Point the job at the primary, or turn the setting off.
  examples:
    - 'ERROR:  cannot execute INSERT in a read-only transaction'

- id: postgresql-limit-changed
  class: config
  strength: hint
  match:
    - 'parameter "(?:statement|transaction|idle_session|idle_in_transaction_session)_timeout" changed to "[1-9]'
    - 'parameter "default_transaction_read_only" changed to "on"'
  label: PostgreSQL setting was changed
  explanation: A reload set {setting|a limit} to {value|a new value} for every session.
  rerun: will_fail
  owner: platform
  values:
    setting: 'parameter "(\w+)"'
    value: 'changed to "([^"]{1,80})"'
  next:
    - Ask who changed {setting|it}, and restore it or override it for the job's role.
  examples:
    - 'LOG:  parameter "statement_timeout" changed to "2s"'

- id: postgresql-wal-gone
  class: config
  strength: plausible
  match:
    - 'requested WAL segment \w{1,30} has already been removed'
    - 'can no longer get changes from replication slot'
    - 'invalidating (obsolete replication )?slot'
    - 'replication slot "[^"]{1,100}" does not exist'
  label: Replica's WAL was removed
  explanation: The primary did not keep the WAL that a replica or change-capture client still needed.
  rerun: will_fail
  owner: platform
  next:
    - Restore the segment from the archive, or rebuild the replica or snapshot.
    - Use a slot, and size max_slot_wal_keep_size for the longest outage.
  examples:
    - 'ERROR:  requested WAL segment 000000010000004A00000012 has already been removed'

- id: postgresql-wraparound
  class: quota
  strength: certain
  match:
    - 'to avoid wraparound data loss'
    - 'must be vacuumed within \d{1,12} transactions'
    - 'nextval: reached maximum value of sequence'
  label: Transaction or sequence IDs exhausted
  explanation: >-
    The server is running out of transaction IDs because vacuum is held back, or a sequence has reached its maximum.
  rerun: will_fail
  owner: platform
  next:
    - For wraparound, end old transactions, prepared transactions and stale slots, then VACUUM the oldest tables.
    - For a sequence, change it and its column to bigint.
  examples:
    - 'ERROR:  database is not accepting commands to avoid wraparound data loss in database "sales"'

- id: postgresql-timeout
  role: symptom
  strength: hint
  match:
    - 'canceling statement due to (statement timeout|user request)'
    - 'terminating connection due to (idle-in-transaction|idle-session|transaction) timeout'
  label: Statement or session timed out
  explanation: The statement was slow or blocked, or its session sat idle, until a timeout ended it.
  next:
    - Pull the server log for lock waits at this time.
    - Check the plan with EXPLAIN before raising the timeout.
  examples:
    - 'ERROR:  canceling statement due to statement timeout'

- id: postgresql-connection-lost
  role: symptom
  strength: hint
  match:
    - 'server closed the connection unexpectedly'
    - 'SSL SYSCALL error: EOF detected'
    - 'SSL connection has been closed unexpectedly'
    - 'An I/O error occurred while sending to the backend'
    - 'InterfaceError\)?:? connection already closed'
    - 'terminating wal(sender|receiver) (process )?due to (replication )?timeout'
    - 'PSQLException: (?:The connection attempt failed|This connection has been closed)'
  label: PostgreSQL connection lost
  explanation: >-
    The connection ended in mid-session. The server restarted, the backend was killed, or the link was cut.
  rerun: may_help
  remote: true
  next:
    - Pull the server log for this minute.
    - If it is silent, check idle timeouts on the pooler, load balancer and firewall.
  examples:
    - 'psycopg2.OperationalError: server closed the connection unexpectedly'

- id: postgresql-client-cut
  role: symptom
  class: network
  strength: hint
  match:
    - 'could not (?:send data to|receive data from) client: Connection (?:reset by peer|timed out)'
  label: Client's connection was cut
  explanation: The server was up, and its connection to a client broke. The client died, or something between them cut it.
  rerun: may_help
  remote: true
  who:
    - {actor: postgresql-session, find: own, part: session, blames: client, says: 'The server lost {who}.'}
  next:
    - Read the log of {client|the client} for the same minute.
    - Check timeouts and limits on any proxy, load balancer or firewall on the way.
  examples:
    - 'LOG:  could not send data to client: Connection reset by peer'

- id: postgresql-earlier-error
  role: symptom
  strength: hint
  match:
    - 'current transaction is aborted'
    - 'archive command failed with exit code'
  label: Follows an earlier PostgreSQL error
  explanation: This line only reports that an earlier statement or command failed.
  next:
    - Pull the first error above it from the same process.
    - Fix that error; these lines then stop.
  examples:
    - 'ERROR:  current transaction is aborted, commands ignored until end of transaction block'

- id: postgresql-routine
  role: harmless
  match:
    - 'ERROR: {1,2}canceling autovacuum task'
    - 'LOG: {1,2}incomplete startup packet'
    - 'LOG: {1,2}(invalid record length at|record with zero length at)'
    - 'FATAL: {1,2}terminating autovacuum process due to administrator command'
    - '"logical replication launcher" \(PID \d{1,10}\) exited with exit code 1'
    - 'NOTICE: {1,2}.{1,200}(does not exist|already exists), skipping$'
  label: Routine PostgreSQL message
  examples:
    - 'ERROR:  canceling autovacuum task'

- id: postgresql-session
  role: actor
  match: '\[(\d{1,10})(?:-\d+)?\].{0,200}?\b(?:LOG|ERROR|FATAL|PANIC|WARNING|STATEMENT):  '
  opens: 'connection authorized: '
  closes: 'LOG:  disconnection: |FATAL:  '
  label: session
  values:
    user: '(?:\buser=|\] (?=\w[\w.-]*@)|\):(?=\w[\w.-]*@))(\w[\w.-]*)'
    client: '(?:\b(?:host|client)=|[A-Z]{3}:(?=[\w.-]+\(\d))(\w[\w.:-]*)'
    application: '(?:application_name=|\bapp=)(\w[^,]{0,62}?)(?:$|,| SSL enabled| GSS | client=| [A-Z]{3,9}:  )'
    statement: '(?:statement: +|execute \S+: )(?!begin|commit)(.+)'
  examples:
    - '2026-03-01 02:00:01.120 UTC [790] [unknown]@[unknown] LOG:  connection received: host=bi-01 port=50112'
    - '2026-03-01 02:00:01.125 UTC [790] LOG:  connection authorized: user=ana database=sales application_name=psql'
    - '2026-03-01 02:00:09 UTC:10.0.0.7(50112):ana@sales:[790]:LOG:  statement: lock table orders'

- id: postgresql-server
  role: actor
  match: '\[(\d{1,10})(?:-\d+)?\].{0,200}?\bLOG:  (?:listening on IPv4|database system is shut down)'
  opens: 'listening on'
  closes: 'is shut down'
  label: PostgreSQL server
  values:
    address: 'address "([^"]{1,60})"'
    listening port: ', port (\d+)'
  examples:
    - '2026-03-01 02:00:01.120 UTC [700] LOG:  listening on IPv4 address "127.0.0.1", port 5433'
