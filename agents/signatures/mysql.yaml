- id: mysql-connections
  class: quota
  strength: certain
  match:
    - '\b(1040|08004)\b.{0,40}Too many connections'
    - '(Exception|Error|Warning\]|server|conn=\d{1,10}\)):? {1,2}"?Too many connections'
    - 'more than ''max_user_connections'' active'
    - 'has exceeded the ''max_\w{1,30}'' resource'
    - 'Can''t create more than max_prepared_stmt_count'
    - 'Can''t create a new thread \(errno'
    - 'is blocked because of many connection errors'
  label: MySQL connection limit reached
  explanation: The server or this user has used all its connections or prepared statements.
  rerun: may_help
  owner: platform
  remote: true
  who:
    - actor: mysql-session
      find: most
      where: anywhere
      part: session
      says: They were held by {who}.
      headline: taken by {who}
  next:
    - Group SHOW PROCESSLIST by user and host, and compare with the limit named.
    - Fix the client that holds them; for a blocked host, truncate performance_schema.host_cache.
  examples:
    - 'ERROR 1040 (HY000): Too many connections'

- id: mysql-locks
  class: db_lock
  strength: certain
  match:
    - 'Deadlock found when trying to get lock'
    - 'Lock wait timeout exceeded'
    - 'Transactions deadlock detected'
    - 'lock\(s\) could not be acquired immediately'
    - 'Waiting for table metadata lock'
    - 'InnoDB.{0,20}Unable to lock \S{1,200} error: 11'
  label: MySQL deadlock or lock wait
  explanation: Another transaction held the rows or table that this one needed.
  rerun: may_help
  owner: job
  next:
    - Read SHOW ENGINE INNODB STATUS and sys.innodb_lock_waits.
    - Shorten the blocking transaction, index its search columns, and retry.
  examples:
    - 'ERROR 1205 (HY000): Lock wait timeout exceeded; try restarting transaction'

- id: mysql-login
  class: auth
  strength: certain
  match:
    - 'Access denied for user '''
    - 'command denied to user'
    - 'is not allowed to connect to this (MySQL|MariaDB) server'
    - 'Access denied; you need \(at least one of\)'
    - 'Your password has expired\. To log in'
    - 'Connections using insecure transport are prohibited'
    - 'The user specified as a definer .{1,120}does not exist'
  label: MySQL access denied
  explanation: The password is wrong or expired, or the account has no grant for this host or object.
  rerun: will_fail
  owner: job
  values:
    user: '(?:for|to) user ''([^'']{1,80})'''
  next:
    - Run SHOW GRANTS for the exact user and host in the message.
    - Update the secret or add the grant.
  examples:
    - 'ERROR 1045 (28000): Access denied for user ''etl''@''10.0.4.9'' (using password: YES)'

- id: mysql-disk-full
  class: disk
  strength: certain
  match:
    - 'The table ''[^'']{1,200}'' is full'
    - 'Got error 28 .{0,40}from storage engine'
    - 'Disk (is )?full (writing|\()'
    - '(Errcode:|OS errno) 28\b'
    - 'Operating system error number 28\b'
  label: MySQL is out of space
  explanation: A data, temporary or binary log volume is full, or a table reached its size cap.
  rerun: will_fail
  owner: platform
  next:
    - Run df -h for datadir, tmpdir and the binary logs.
    - Add space or run PURGE BINARY LOGS; for a temporary table, check temptable_max_mmap.
  warning: Do not delete ibdata or redo files, or binary logs that a replica still needs.
  examples:
    - 'ERROR 1114 (HY000): The table ''orders'' is full'

- id: mysql-corruption
  class: disk
  match:
    - 'Database page corruption on disk'
    - 'is marked as crashed'
    - 'Incorrect key file for table'
    - 'InnoDB.{0,20}(Tablespace is missing for|Your database may be corrupt)'
  label: MySQL table is corrupt
  explanation: A table or page on disk is damaged.
  rerun: will_fail
  owner: platform
  next:
    - Copy the data directory, and check dmesg -T and free space in tmpdir.
    - Restore from a backup or replica, or use REPAIR TABLE for MyISAM.
  warning: innodb_force_recovery of 4 or more can damage data for good.
  examples:
    - '[ERROR] InnoDB: Database page corruption on disk or a failed file read of page [page id: space=41, page number=7]'

- id: mysql-memory
  class: oom
  strength: certain
  match:
    - 'Cannot allocate memory for the buffer pool'
    - 'Out of sort memory'
    - 'Out of memory \(Needed \d'
    - 'Out of memory; (check if mysqld|restart server)'
    - 'MySQL client ran out of memory'
    - 'total number of locks exceeds the lock table size'
  label: MySQL ran out of memory
  explanation: The server or client could not get a buffer that it needed.
  owner: platform
  next:
    - Compare innodb_buffer_pool_size and the per-session buffers with the host's memory.
    - Sort or fetch fewer and narrower rows at a time.
  examples:
    - 'ERROR 1038 (HY001): Out of sort memory, consider increasing server sort buffer size'

- id: mysql-down
  class: service_down
  strength: plausible
  match:
    - 'Can''t connect to local (MySQL )?server through socket'
    - 'Can''t connect to (MySQL )?server on .{1,200}\((111|61|10061)\)'
    - 'Server shutdown in progress'
    - 'WSREP has not yet prepared node'
    - 'mysqld got (signal|exception) \d'
    - 'Max connect timeout reached while reaching hostgroup'
    - 'Hostgroup \d+ has no servers available'
    - 'This server is not able to reach a majority of members'
  label: MySQL is down
  explanation: The server is stopped, stopping or out of its cluster.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'server on ''([\w.-]{1,200})'
  next:
    - Check the service and the end of its error log.
    - Look in dmesg -T for an OOM kill before starting it.
  examples:
    - 'ERROR 2003 (HY000): Can''t connect to MySQL server on ''db01'' (111)'

- id: mysql-unreachable
  class: network
  strength: likely
  match:
    - 'Can''t connect to (MySQL )?server on .{1,200}\((110|113|101|10060|timed out)\)'
    - 'Unknown (MySQL )?server host'
  label: MySQL host unreachable
  explanation: The server's name did not resolve, or the connection got no answer.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'server (?:on|host) ''([\w.-]{1,200})'
  next:
    - Test the name and port from the client.
    - Check firewall rules and authorised networks.
  examples:
    - 'ERROR 2003 (HY000): Can''t connect to MySQL server on ''db01'' (110)'

- id: mysql-connection-lost
  role: symptom
  strength: hint
  match:
    - '(MySQL|2006, .{0,8}) ?server has gone away'
    - 'Lost connection to (MySQL )?server (during query|at '')'
    - 'Communications link failure'
    - 'disconnected by the server because of inactivity'
    - 'Query execution was interrupted'
    - 'Aborted connection \d{1,12} to db'
  label: MySQL connection lost
  explanation: >-
    The connection ended or the query was stopped. A restart, a timeout and an oversized packet all look like this.
  rerun: may_help
  remote: true
  next:
    - Pull the server's error log and check its Uptime.
    - If it stayed up, check wait_timeout, net_write_timeout and max_allowed_packet.
  examples:
    - 'OperationalError: (2006, ''MySQL server has gone away'')'

- id: mysql-bad-rows
  class: data
  strength: certain
  match:
    - 'Duplicate entry ''.{0,300}'' for key'
    - 'Data (too long|truncated) for column'
    - 'Out of range value for column'
    - 'Incorrect (string|integer|decimal|datetime|date|double) value:'
    - 'Column ''[^'']{1,100}'' cannot be null'
    - 'a foreign key constraint fails'
    - 'Field ''[^'']{1,100}'' doesn''t have a default value'
    - 'Table has no partition for value'
    - 'Invalid JSON text'
    - 'Truncated incorrect \w{1,10} value'
    - 'Subquery returns more than 1 row'
    - 'Zero date value prohibited'
    - 'Value ''0000-00-00.{0,12} can ?not be represented'
    - 'Check constraint ''[^'']{1,100}'' is violated'
    - 'Row \d+ (?:doesn''t contain data for all columns|was truncated)'
    - 'Invalid utf8\w{0,3} character string'
    - 'HA_ERR_KEY_NOT_FOUND'
  label: MySQL rejected the rows
  explanation: A row breaks a constraint or does not fit its column.
  rerun: will_fail
  owner: supplier
  values:
    column: 'column ''([^'']{1,100})'''
  next:
    - Find the row from the value in the message.
    - Correct it, or widen the column or convert it to utf8mb4.
  warning: INSERT IGNORE or a looser sql_mode drops or truncates data silently.
  examples:
    - 'ERROR 1406 (22001): Data too long for column ''note'' at row 12'

- id: mysql-missing-object
  class: data
  strength: plausible
  match:
    - 'Table ''[^'']{1,200}'' doesn''t exist'
    - 'Unknown column ''[^'']{1,200}'' in'
    - 'Column count doesn''t match value count'
    - 'Table definition has changed, please retry'
  label: MySQL table or column missing
  explanation: The query expects a table or column that the schema does not have.
  rerun: will_fail
  owner: job
  values:
    column: 'Unknown column ''([^'']{1,200})'''
  next:
    - Compare SHOW CREATE TABLE with the query.
    - Check for a migration that ran, or has not run yet.
  examples:
    - 'ERROR 1054 (42S22): Unknown column ''region'' in ''field list'''

- id: mysql-sql-bug
  class: code
  strength: plausible
  match:
    - 'You have an error in your SQL syntax'
    - 'incompatible with sql_mode=only_full_group_by'
    - 'Commands out of sync'
    - 'Column ''[^'']{1,100}'' in [\w ]{1,20} is ambiguous'
    - 'You can''t specify target table'
    - 'Every derived table must have its own alias'
    - 'Operand should contain \d+ column'
    - 'Invalid use of group function'
    - 'Not unique table/alias'
  label: Invalid MySQL statement
  explanation: The statement or the way that the client sends it is wrong.
  rerun: will_fail
  owner: job
  next:
    - Run the rendered statement by hand.
    - Fix or revert the latest change to it.
  examples:
    - 'ERROR 1064 (42000): You have an error in your SQL syntax; check the manual'

- id: mysql-setup
  class: config
  strength: certain
  match:
    - 'packet bigger than ''max_allowed_packet'''
    - 'Packet for query is too large'
    - 'Unknown database '''
    - 'server is running with the --[\w-]{1,30}(=\w{1,10})? option so it cannot'
    - 'Authentication plugin ''\w{1,40}'' (cannot be loaded|is not supported)'
    - 'Client does not support authentication protocol'
    - 'Public Key Retrieval is not allowed'
    - 'The server time zone value .{1,60} is unrecognized'
    - 'Illegal mix of collations'
    - 'Unknown (collation:|system variable) '''
    - '\[ERROR\].{0,60}unknown variable '''
    - 'Specified key was too long'
    - 'Loading local data is disabled'
    - 'Row size too large'
    - 'none of DETERMINISTIC, NO SQL, or READS SQL DATA'
    - 'have equal MySQL server (?:UUIDs|ids)'
    - 'Statement violates GTID consistency'
    - 'Different lower_case_table_names settings'
    - 'more than ''max_binlog_cache_size'' bytes'
  label: MySQL setting is wrong
  explanation: A server or driver setting does not allow what the job does.
  rerun: will_fail
  owner: platform
  next:
    - Check the setting named with SHOW VARIABLES, and the driver's version and URL.
    - For a read-only error, point the client at the current primary.
  examples:
    - 'ERROR 1153 (08S01): Got a packet bigger than ''max_allowed_packet'' bytes'

- id: mysql-binlog-gone
  class: config
  strength: plausible
  match:
    - 'Got fatal error 1236 from (master|source)'
    - 'Could not find first log file name in binary log index'
    - 'has purged binary logs containing GTIDs'
  unless:
    - 'with the same server_uuid/server_id|max_allowed_packet'
  label: Binary log was purged
  explanation: The source no longer has the binary log that a replica or change-capture client needs.
  rerun: will_fail
  owner: platform
  next:
    - Rebuild the replica or take a new snapshot.
    - Raise binlog_expire_logs_seconds above the longest outage.
  warning: Skipping ahead to a newer position loses the changes in between.
  examples:
    - 'Got fatal error 1236 from source when reading data from binary log'

- id: mysql-routine
  role: harmless
  match:
    - '\A.{0,80}Using a password on the command line interface can be insecure\.?\s{0,4}\Z'
    - '\[Warning\].{0,40}CA certificate \S{1,100} is self signed'
    - '\[Warning\].{0,40}IP address ''[^'']{1,50}'' could not be resolved'
  label: Routine MySQL warning
  examples:
    - 'mysql: [Warning] Using a password on the command line interface can be insecure.'

- id: mysql-session
  role: actor
  match: '\t *(\d{1,10}) (?:Connect|Quit|Query)\t'
  opens: ' Connect\t\S+@'
  closes: ' Quit\t| Connect\tAccess denied'
  label: session
  values:
    user: ' Connect\t([^\s@]+)@'
    client: ' Connect\t[^\s@]+@(\S+)'
    statement: ' Query\t(.+)'
  examples:
    - "2026-03-01T02:00:01.120000Z\t   41 Connect\treport@bi-01 on sales using TCP/IP"
    - "\t\t    41 Query\tLOCK TABLES orders READ"
