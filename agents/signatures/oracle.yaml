- id: oracle-tablespace-full
  class: disk
  strength: certain
  match:
    - 'ORA-0*(1653|1654|1655|1658|1659|1683|1688|1691|1692|1647|3233|3234|1631|1632|1686|1144)\b'
    - 'ORA-0*(3206|1118|1556|1630)\b'
  label: Tablespace is full
  explanation: A segment could not grow because its tablespace has no free space and its files cannot extend.
  rerun: will_fail
  owner: platform
  values:
    tablespace: '(?:in|for) tablespace ([\w$#]{1,128})'
    table: 'extend table ([\w$#.]{1,200})'
  next:
    - Check DBA_TABLESPACE_USAGE_METRICS, and MAXBYTES in DBA_DATA_FILES.
    - Add a file with ALTER TABLESPACE ... ADD DATAFILE, after checking that the volume or disk group has room.
  examples:
    - 'ORA-01653: unable to extend table SALES.ORDERS by 8192 in tablespace USERS'
    - 'ORA-1654: unable to extend index SALES.ORDERS_PK by 128 in tablespace IDX'

- id: oracle-temp-full
  class: disk
  strength: certain
  match:
    - 'ORA-0*(1652|25153)\b'
  label: Temporary space exhausted
  explanation: A sort, hash join or segment build used all the space in its tablespace.
  rerun: may_help
  owner: job
  values:
    tablespace: 'in tablespace ([\w$#]{1,128})'
  next:
    - Find the biggest users in V$TEMPSEG_USAGE, or in ASH by TEMP_SPACE_ALLOCATED.
    - Check the plan for a missing join condition, then add a tempfile, or a datafile if the tablespace is permanent.
  warning: A runaway join will fill any space that you add.
  examples:
    - 'ORA-01652: unable to extend temp segment by 128 in tablespace TEMP'

- id: oracle-undo
  class: disk
  match:
    - 'ORA-0*(1555|30036|1650|1651|1562|1628|22924)\b'
  label: Not enough undo
  explanation: Undo space ran out, or undo that a long query still needed was overwritten.
  rerun: may_help
  owner: platform
  values:
    tablespace: 'undo tablespace ''([^'']{1,128})'''
  next:
    - Compare MAXQUERYLEN with TUNED_UNDORETENTION in V$UNDOSTAT.
    - Enlarge the undo tablespace and raise UNDO_RETENTION, or run the query away from heavy writes.
  warning: Committing more often inside a fetch loop makes ORA-01555 more likely.
  examples:
    - 'ORA-01555: snapshot too old: rollback segment number 9 with name "_SYSSMU9$" too small'
    - 'ORA-30036: unable to extend segment by 8 in undo tablespace ''UNDOTBS1'''

- id: oracle-archive-full
  class: disk
  strength: certain
  match:
    - 'ORA-0*(257|19809|19804|16014)\b'
    - 'ORA-0*19815\b.{0,120}\b(100|99)[.,]\d'
  label: Archive destination is full
  explanation: >-
    Redo cannot be archived, nearly always for lack of space, and the database stalls once its online logs fill.
  rerun: will_fail
  owner: platform
  values:
    limit: '(?:from|size of) (\d{1,20}) (?:bytes )?(?:limit|is)'
  next:
    - Check V$RECOVERY_AREA_USAGE, V$ARCHIVE_DEST and V$RESTORE_POINT.
    - Raise DB_RECOVERY_FILE_DEST_SIZE if the storage has room, then back up and delete archived logs through RMAN.
  warning: Removing archived logs with rm frees nothing in Oracle's accounts, and can break recovery and standbys.
  examples:
    - 'ORA-00257: Archiver error. Connect AS SYSDBA only until resolved.'
    - 'ORA-19804: cannot reclaim 52428800 bytes disk space from 10737418240 limit'

- id: oracle-archive-behind
  role: symptom
  class: disk
  strength: likely
  match:
    - 'ORA-0*(16038|19815)\b'
    - 'Archival stopped, error occurred'
    - 'All online logs need(ed)? archiving'
    - 'ORACLE Instance \S{1,30} - Archival Error'
  label: Archiving is falling behind
  explanation: The archiver is failing or its destination is nearly full.
  owner: platform
  next:
    - Pull the alert log's lines beside this one, and ERROR from V$ARCHIVE_DEST.
    - Check free space at the destination.
  examples:
    - 'ORA-16038: log 2 sequence# 4411 cannot be archived'

- id: oracle-storage-full
  class: disk
  strength: certain
  match:
    - 'ORA-0*(15041|1237|9817|9945|65114|12953|12954|12952)\b'
  label: Disk group or volume full
  explanation: ASM or the file system has no room for Oracle's files, or the database has reached its size cap.
  rerun: will_fail
  owner: platform
  values:
    diskgroup: 'diskgroup "?([\w$#]{1,30})"? space'
  next:
    - Check USABLE_FILE_MB in V$ASM_DISKGROUP, or df -h and df -i for the path and the audit directory.
    - Add storage, or remove old backups, traces and audit files with RMAN and adrci.
  examples:
    - 'ORA-15041: diskgroup "DATA" space exhausted'
    - 'ORA-09817: Write to audit file failed.'

- id: oracle-file-io
  class: disk
  strength: likely
  match:
    - 'ORA-0*(27061|1114|1115|1116|1157|376|313|345|202|206|221|27072|27070|27063|19502|63999|1243|9925)\b'
    - 'ORA-0*(15080|15081|15042|15040|15130|15078|15063|15025|15196|15066)\b'
    - 'Waited \d{1,4} secs for write IO to PST'
    - 'CRS-(1604|1606|1613|1614|1615|1649|1714)\b'
  unless:
    - 'Error: (?:13|24): '
  label: Database file unreadable or unwritable
  explanation: >-
    Oracle could not use a data, redo, control or backup file. The operating system's error beside it says why.
  owner: platform
  values:
    path: 'ORA-0*(?:1110|312|202)\b.{0,60}''([^'']{1,300})'''
  next:
    - Read the operating system error under it and dmesg -T on the host.
    - Check the mount or ASM disks, then V$DATAFILE_HEADER and V$RECOVER_FILE.
  warning: Do not drop the file or open with RESETLOGS until you know that a backup covers it.
  examples:
    - "ORA-01157: cannot identify/lock data file 7 - see DBWR trace file\nORA-01110: data file 7: '/u02/oradata/users02.dbf'"
    - 'ORA-15042: ASM disk "3" is missing from group number "1"'

- id: oracle-corruption
  class: disk
  strength: certain
  match:
    - 'ORA-0*(1578|26040|19566|353|354|355|368|333|227|1122|1113|1194|1172|8102|1498|1499|19599|27047|752)\b'
    - 'Corrupt block relative dba'
    - 'Fractured block found during (buffer read|crash)'
  unless:
    - 'Reread .{0,200}found valid data'
  label: Corrupt blocks or files
  explanation: A data block, redo log or file header is damaged or needs media recovery.
  rerun: will_fail
  owner: platform
  next:
    - Run RMAN VALIDATE DATABASE and read V$DATABASE_BLOCK_CORRUPTION.
    - Repair with RECOVER CORRUPTION LIST or a restore, and have the storage checked.
  warning: DBMS_REPAIR and SET MAXCORRUPT skip the bad blocks and lose the rows in them.
  examples:
    - 'ORA-01578: ORACLE data block corrupted (file # 6, block # 13451)'

- id: oracle-sga-memory
  class: oom
  strength: certain
  match:
    - 'ORA-0*(4031|379)\b'
  label: Shared memory exhausted
  explanation: A pool in the SGA had no free piece large enough for the request.
  rerun: may_help
  owner: platform
  values:
    pool: 'shared memory \("([^"]{1,40})"'
  next:
    - Check V$SGASTAT and V$SGA_RESIZE_OPS, and look for SQL that uses literals instead of binds.
    - Raise the minimum size of the pool named, or SGA_TARGET.
  warning: Flushing the shared pool helps only until it fills again.
  examples:
    - 'ORA-04031: unable to allocate 4160 bytes of shared memory ("shared pool","unknown object","sga heap(1,0)","kglsim heap")'

- id: oracle-pga-memory
  class: oom
  strength: certain
  match:
    - 'ORA-0*(4030|4036|27102|27125|10260)\b'
    - 'PGA_AGGREGATE_LIMIT has been exceeded'
    - 'ORA-0*27300\b.{0,80}failed with status: ?12\b'
    - 'ORA-0*27301\b.{0,40}(?:Not enough space|Cannot allocate memory)'
  label: Process memory exhausted
  explanation: Sessions passed PGA_AGGREGATE_LIMIT, or the operating system had no more memory to give.
  rerun: may_help
  owner: platform
  next:
    - Sort V$PROCESS by PGA_ALLOC_MEM, and look for BULK COLLECT without LIMIT.
    - Check the host's free memory and huge pages before raising the limit.
  examples:
    - 'ORA-04036: PGA memory used by the instance exceeds PGA_AGGREGATE_LIMIT'

- id: oracle-session-limit
  class: quota
  strength: certain
  match:
    - 'ORA-000(18|19|20)\b'
    - '\bORA-(18|20)(: | errors)'
    - 'ORA-0*(2391|12602|12827|1574)\b'
  label: Session or process limit reached
  explanation: The database, or this user's profile, allows no more connections.
  rerun: may_help
  owner: platform
  values:
    limit: 'processes \((\d{1,8})\)'
  next:
    - Check V$RESOURCE_LIMIT, and count V$SESSION by MACHINE and PROGRAM.
    - Fix the client that holds the sessions; raising PROCESSES needs a restart.
  examples:
    - 'ORA-00020: maximum number of processes (300) exceeded'

- id: oracle-no-handler
  class: quota
  strength: likely
  match:
    - 'ORA-(12516|12518|12519|12520|12540|12500)\b'
    - 'TNS-(12516|12518|12519|12520|12540|12500)\b'
    - 'TNS:listener could not find available handler'
  label: Listener has no free handler
  explanation: >-
    The listener is up but cannot pass the connection on, usually because the instance is at its process limit.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Check processes and sessions in V$RESOURCE_LIMIT, and run lsnrctl services.
    - Find the client with the most sessions and cap its pool.
  examples:
    - 'ORA-12516: TNS:listener could not find available handler with matching protocol stack'

- id: oracle-cursors-and-pools
  class: quota
  match:
    - 'ORA-0*(1000|2020|24418|24496|24459|24457)\b'
    - 'DPY-4005\b'
    - 'NJS-0(40|76)\b'
    - 'All connections in the Universal Connection Pool are in use'
  label: Cursors or pool exhausted
  explanation: >-
    The application holds more cursors, links or pooled connections than it is allowed, often because it does not
    close them.
  owner: job
  next:
    - Group V$OPEN_CURSOR by SID and SQL_ID, or check the pool's busy count.
    - Close statements and connections after use, then size OPEN_CURSORS or the pool.
  warning: A higher limit only delays a leak.
  examples:
    - 'ORA-01000: maximum open cursors exceeded'

- id: oracle-user-quota
  class: quota
  strength: certain
  match:
    - 'ORA-0*(1536|2392|2393|2394|2395|2399|7454|7455|56735|8004)\b'
    - 'ORA-00040\b'
  label: User resource limit reached
  explanation: The user reached a tablespace quota, a profile limit or a Resource Manager limit.
  rerun: will_fail
  owner: platform
  values:
    tablespace: 'for tablespace ''([^'']{1,128})'''
  next:
    - Check DBA_TS_QUOTAS, DBA_PROFILES or the object named in the message.
    - Raise the limit, for example with ALTER USER ... QUOTA, or reduce the work.
  examples:
    - 'ORA-01536: space quota exceeded for tablespace ''USERS'''

- id: oracle-deadlock
  class: db_lock
  strength: certain
  match:
    - 'ORA-0{2,4}60\b'
    - '\bORA-60: '
    - 'ORA-0*4020\b'
    - 'Global Enqueue Services Deadlock detected'
  label: Oracle deadlock
  explanation: Two sessions each held a lock that the other needed, so Oracle rolled one statement back.
  rerun: may_help
  owner: job
  next:
    - Read the deadlock graph in the trace file that the alert log names.
    - Update rows in one order, and check for unindexed foreign keys and bitmap indexes.
  examples:
    - 'ORA-00060: deadlock detected while waiting for resource'

- id: oracle-lock-wait
  class: db_lock
  strength: certain
  match:
    - 'ORA-000(51|54)\b'
    - '\bORA-54: '
    - 'ORA-0*(30006|4021|2049|1591|8177|14450)\b'
    - 'WAITED TOO LONG FOR A ROW CACHE ENQUEUE LOCK'
    - 'enq: TX - row lock contention'
  label: Blocked by another session
  explanation: Another transaction holds or has changed the row or object that this statement needs.
  rerun: may_help
  owner: job
  next:
    - Find the holder through BLOCKING_SESSION in V$SESSION, or in DBA_2PC_PENDING for an in-doubt transaction.
    - Let it finish or reschedule; for DDL, set DDL_LOCK_TIMEOUT.
  warning: Killing the holder rolls its work back, and the locks stay until that is done.
  examples:
    - 'ORA-00054: resource busy and acquire with NOWAIT specified or timeout expired'

- id: oracle-login
  class: auth
  strength: certain
  match:
    - 'ORA-0*(1017|1005|28000|28001|1045|1994|12638|12631|12641|16191)\b'
  label: Oracle login rejected
  explanation: The password is wrong or expired, or the account is locked.
  rerun: will_fail
  owner: job
  next:
    - Check ACCOUNT_STATUS and EXPIRY_DATE in DBA_USERS; for a standby, compare the password files.
    - Update the secret in every client, then unlock the account.
  warning: One client with the old password will lock the account again.
  examples:
    - 'ORA-01017: invalid username/password; logon denied'
    - 'ORA-28000: The account is locked.'

- id: oracle-privileges
  class: auth
  strength: certain
  match:
    - 'ORA-0*(1031|1950|1749|1720|24247|31631|29289|27486|41900|28115|12506|12546)\b'
    - 'ORA-0*(1039|1919|1924|28009|28150|46952|15260)\b'
  label: Oracle privilege missing
  explanation: The user lacks a grant that the statement needs.
  rerun: will_fail
  owner: platform
  next:
    - Check DBA_TAB_PRIVS and DBA_SYS_PRIVS, or the access list that the message names.
    - 'Grant it directly: roles do not apply inside definer''s rights procedures.'
  examples:
    - 'ORA-01031: insufficient privileges'

- id: oracle-wallet
  class: auth
  strength: certain
  match:
    - 'ORA-0*(28365|28353|28354|28367|28374|28417|28759|29024|28860|29106|12578|19913|17957)\b'
  label: Wallet closed or certificate rejected
  explanation: The encryption wallet is not open or readable, or a TLS certificate failed validation.
  rerun: will_fail
  owner: platform
  next:
    - Check V$ENCRYPTION_WALLET, or the certificates with orapki wallet display.
    - Open the keystore, or install the right certificate chain.
  warning: 'Never recreate a TDE wallet: data encrypted under the old keys is then lost.'
  examples:
    - 'ORA-28365: wallet is not open'

- id: oracle-listener-down
  class: service_down
  strength: plausible
  match:
    - 'ORA-(12541|12224)\b'
    - 'TNS-(12541|12224|00511)\b'
    - 'DPY-6000\b'
  label: Listener is not running
  explanation: Nothing is listening at the database's address.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:HOST=|at host )([\w.-]{1,200})'
  next:
    - Run lsnrctl status or srvctl status listener on the database host.
    - Read listener.log for why it stopped, and start it.
  examples:
    - 'ORA-12541: Cannot connect. No listener at host db01.example.com port 1521.'

- id: oracle-service-unregistered
  class: service_down
  strength: hint
  match:
    - 'ORA-(12514|12505|12521|12757)\b'
    - 'TNS-(12514|12505|12521)\b'
    - 'DPY-600[13]\b'
  label: Service unknown to the listener
  explanation: >-
    The listener is up, but the service is not registered. The instance or pluggable database is down, or the name is
    wrong.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Compare lsnrctl services with the name in the connect string.
    - Check V$PDBS and srvctl status service, and start what is closed.
  examples:
    - 'ORA-12514: TNS:listener does not currently know of service requested in connect descriptor'

- id: oracle-not-open
  class: service_down
  match:
    - 'ORA-0*(1033|1035|1089|1090|1014|12526|12527|12528|15077)\b'
    - 'ORA-0*(1109|1219|1507): '
    - 'TNS-1252[678]\b'
  label: Database is not open
  explanation: The instance is stopped, starting, shutting down or in restricted mode.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Check STATUS in V$INSTANCE and OPEN_MODE in V$PDBS.
    - Read the alert log for why it stopped before starting it.
  examples:
    - 'ORA-01033: ORACLE initialization or shutdown in progress'

- id: oracle-not-available
  role: symptom
  class: service_down
  match: 'ORA-0*(1034|27101)\b'
  label: No Oracle instance is running
  explanation: The instance is down or did not start, or ORACLE_SID and ORACLE_HOME point at another one.
  rerun: may_help
  owner: platform
  remote: true
  next: [Read the alert log for why it stopped or did not start.]
  examples:
    - "ORA-01034: ORACLE not available\nORA-27101: shared memory realm does not exist"

- id: oracle-instance-terminated
  class: service_down
  strength: likely
  match:
    - 'Shutting down (ORACLE )?instance \(abort\)'
    - 'CRS-(1632|4535|4530|4639|0184|5011)\b'
  label: Instance terminated
  explanation: The instance was aborted, lost a vital background process, or was evicted from its cluster.
  rerun: may_help
  owner: platform
  next:
    - Read the alert log just above, and the trace file of the process named.
    - Check the host for an OOM kill or reboot, and the clusterware alert log for an eviction.
  examples:
    - 'CRS-4535: Cannot communicate with Cluster Ready Services'

- id: oracle-interconnect
  class: network
  strength: likely
  match:
    - 'CRS-(1610|1611|1612)\b'
    - 'IPC Send timeout'
    - 'has a disk HB, but no network HB'
    - 'ORA-0*(27508|27506|27513)\b'
    - 'ORA-0*27300\b.{0,80}if_not_(?:found|up) failed'
    - 'CRS-(?:1609|42216)\b'
    - 'No connectivity to other instances in the cluster'
  label: RAC interconnect failing
  explanation: Cluster nodes are missing each other's heartbeats on the private network, or one node has stopped.
  owner: platform
  remote: true
  values:
    host: 'communication with node ([\w.-]{1,100})'
  next:
    - Check the private interfaces, their MTU and the switch.
    - Read ocssd.trc on both nodes, and check whether the silent node was starved or rebooted.
  examples:
    - 'CRS-1612: Network communication with node db02 (2) missing for 50% of timeout interval.'

- id: oracle-unreachable
  class: network
  strength: likely
  match:
    - 'ORA-(12170|12535|12543|12545|12262|17868|16198)\b'
    - 'TNS-(12170|12543|12545|00513|00515)\b'
  label: Database host unreachable
  explanation: The connection timed out, or the host could not be resolved or reached.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'HOST=([\w.-]{1,200})'
  next:
    - Test the name and port from the client; for RAC, test every SCAN and VIP address.
    - Check firewalls and routes on the path.
  examples:
    - 'ORA-12170: TNS:Connect timeout occurred'
    - 'ORA-12545: Connect failed because target host or object does not exist (ADDRESS=(PROTOCOL=tcp)(HOST=db01.example.com)(PORT=1521))'

- id: oracle-adapter
  class: network
  strength: hint
  match:
    - 'The Network Adapter could not establish the connection'
    - 'ORA-17820\b'
    - 'DPY-6005\b'
  label: Driver could not connect
  explanation: >-
    The driver could not open a socket to the listener. The nested error says whether it was refused, timed out or did
    not resolve.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Read the innermost error.
    - Test the host and port from the client, and run lsnrctl status on the server.
  examples:
    - 'java.sql.SQLRecoverableException: IO Error: The Network Adapter could not establish the connection'

- id: oracle-session-dropped
  class: network
  strength: hint
  match:
    - 'TNS-(12535|00505|12525)\b'
    - 'ORA-0*(3136|609|3135|12571|12570|12152|12592|12637)\b'
  label: Client connection timed out
  explanation: >-
    A client went silent or did not finish logging in. A few a day are normal; a burst points at a firewall or the
    network.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Compare the session's idle time with the firewall's timeout.
    - Set SQLNET.EXPIRE_TIME below that timeout.
  examples:
    - 'TNS-12535: TNS:operation timed out'
    - 'ORA-03135: connection lost contact'

- id: oracle-connection-lost
  role: symptom
  strength: likely
  match:
    - 'ORA-0*(3113|3114|1012|1041|12537|12547|17002|17008|17410|17800|25408|25402|2396)\b'
    - 'ORA-00028\b'
    - 'No more data to read from socket'
    - 'SQL\w{0,20}Exception: Closed Connection'
    - 'DPY-(4011|1001)\b'
    - 'DPI-(1080|1010)\b'
  label: Server process went away
  explanation: >-
    The session ended without a reason reaching the client. Its process crashed or was killed, the instance stopped,
    or the link was cut.
  rerun: may_help
  remote: true
  next:
    - Pull the database's alert log for this minute.
    - If it is silent, check the host for an OOM kill and the firewall's idle timeout.
  examples:
    - 'ORA-03113: end-of-file on communication channel'

- id: oracle-connect-config
  class: config
  strength: certain
  match:
    - 'ORA-0*(12154|12162|12504|12533|12557|12650|12660|12705|28040|3134|1882|1804|2019|2085|12263|28547)\b'
    - 'TNS-03505\b'
    - 'DPI-(1047|1050|1072)\b'
    - 'DPY-(3001|3010|3015|4000|4017|4018|4026|4027)\b'
    - 'SP2-(0667|0750)\b'
  label: Oracle client misconfigured
  explanation: The alias, client library or protocol settings do not fit this database.
  rerun: will_fail
  owner: job
  next:
    - Check TNS_ADMIN, tnsnames.ora and ORACLE_HOME as the job's user, and try tnsping.
    - Check that the client's version and mode, thin or thick, suit the server.
  examples:
    - 'ORA-12154: TNS:could not resolve the connect identifier specified'
    - 'DPI-1047: Cannot locate a 64-bit Oracle Client library'

- id: oracle-server-config
  class: config
  strength: likely
  match:
    - 'ORA-0*(1078|845|821|838|119|132|439|1102|1261|32001|32017|2097|39700|16000|27157|1103|201|30012|65096)\b'
    - 'ORA-00059\b'
    - 'LRM-00(101|109)\b'
    - 'ORA-0*27300\b.{0,80}(?:semop failed with status: ?(?:43|22)|invalid_egid failed)\b'
    - 'ORA-0*(1450|30556|38760|19602|65040|28014|837|823|824|93)\b'
  label: Database setting is wrong
  explanation: A parameter, edition or open mode does not allow what was asked.
  rerun: will_fail
  owner: platform
  next:
    - Read the parameter named, and compare the spfile with the last good start in the alert log.
    - For a read-only error, check that the service points at the primary.
  examples:
    - 'ORA-00845: MEMORY_TARGET not supported on this system'

- id: oracle-constraint
  class: data
  strength: certain
  match:
    - 'ORA-00001\b'
    - '\bORA-1: unique'
    - 'ORA-0*(1400|1407|2290|2291|2292|2298|2299|2437|1452|30926)\b'
  label: Rows violate a constraint
  explanation: The rows hold a duplicate key, a null or a missing parent.
  rerun: will_fail
  owner: supplier
  values:
    constraint: 'constraint \(([^)]{1,200})\)'
  next:
    - Look the constraint up in DBA_CONS_COLUMNS and find the offending rows.
    - Check whether an earlier run loaded part of the batch.
  warning: Disabling the constraint lets the bad rows in.
  examples:
    - 'ORA-00001: unique constraint (SALES.ORDERS_PK) violated'

- id: oracle-bad-value
  class: data
  strength: certain
  match:
    - 'ORA-0*(12899|1401|1438|1426|1722|1830|1839|1840|1841|1843|1847|1849|1850|1858|1861|1461|1489|1704|29275|31011|40441)\b'
    - 'ORA-0*(1820|1821|1851|1852|1855|1867|1873|1878|1890|1455|1440|22835|40587|64203|19202|61800)\b'
  label: Value does not fit column
  explanation: A value is too long, or is not a valid number or date.
  rerun: will_fail
  owner: supplier
  values:
    column: 'for column ("[^ ]{1,300}")'
    limit: 'maximum: (\d{1,10})'
  next:
    - Find the rows, for example with VALIDATE_CONVERSION or LOG ERRORS INTO.
    - Correct the source or widen the column, and check the session's NLS formats.
  examples:
    - 'ORA-12899: value too large for column "SALES"."ORDERS"."NOTE" (actual: 212, maximum: 200)'
    - 'ORA-01722: invalid number'

- id: oracle-unexpected-rows
  class: data
  strength: plausible
  match:
    - 'ORA-0*(1403|1422|1427|1476|6502|1436)\b'
  label: Data the code cannot handle
  explanation: The statement met no row, too many rows, a zero or an oversized value where it assumed otherwise.
  rerun: will_fail
  owner: job
  next:
    - Open the line in the first ORA-06512, and run its query with this run's keys.
    - Correct the data, or handle that case in the code.
  examples:
    - 'ORA-01427: single-row subquery returns more than one row'

- id: oracle-no-partition
  class: data
  strength: certain
  match:
    - 'ORA-(14400|14300|14401)\b'
  label: No partition for the row
  explanation: A row's key is outside every partition of the table.
  rerun: will_fail
  owner: job
  next:
    - Compare the keys with HIGH_VALUE in DBA_TAB_PARTITIONS.
    - Add the partition, or correct the null or far-off keys.
  examples:
    - 'ORA-14400: inserted partition key does not map to any partition'

- id: oracle-missing-object
  class: data
  strength: plausible
  match:
    - 'ORA-0*(942|904|980|2289|4043|2149|8103|1410|1466|913|947)\b'
  label: Table or column not found
  explanation: The statement names something that was dropped or renamed, or that this user cannot see.
  rerun: will_fail
  owner: job
  values:
    column: 'ORA-0*904: ("[^:]{1,200}")'
  next:
    - Look for it in DBA_OBJECTS, with its LAST_DDL_TIME.
    - If it exists, check the grant, the synonym and the current schema.
  examples:
    - 'ORA-00942: table or view does not exist'
    - 'ORA-00904: "REGION_CODE": invalid identifier'

- id: oracle-sql-bug
  class: code
  strength: plausible
  match:
    - 'ORA-0*(900|901|902|903|905|906|907|909|911|917|918|920|921|923|926|928|932|933|934|936|937|955|979|1001|1002|1006|1008|1036|1735|1747|1756|1789|1795|4091|6511|6530|6531|6533|14551|17003|17041)\b'
    - 'PLS-00(103|201|302|306|905)\b'
    - 'DPY-40(08|09|10)\b'
    - 'ORA-0*(908|910|914|919|922|925|927|931|935|938|939|957|971|972|976|984|998|1007|1418|1430|1446|1719|1723|1741|1745|1776|1779|1790|1791|2014|2070|4092|6503|6504|6519|6592|14552|30483|32039|38104)\b'
  label: Invalid SQL or PL/SQL
  explanation: The statement or stored code does not compile, or is called wrongly.
  rerun: will_fail
  owner: job
  next:
    - Run the statement with the same binds and read the position of the error.
    - Check the latest change to the code that builds it.
  examples:
    - 'ORA-00933: SQL command not properly ended'

- id: oracle-invalid-object
  class: code
  strength: plausible
  match:
    - 'ORA-0*(4061|4063|4065|4068|4098|6508|6575|1502|26028)\b'
  label: Object invalid after a change
  explanation: A package, view, trigger or index was left unusable by a deployment or by maintenance.
  rerun: may_help
  owner: job
  next:
    - Check DBA_ERRORS, and STATUS in DBA_OBJECTS and DBA_INDEXES.
    - Recompile or rebuild it, then reconnect pooled sessions.
  examples:
    - 'ORA-04068: existing state of packages has been discarded'

- id: oracle-internal
  class: code
  strength: plausible
  match:
    - 'ORA-0*(600|7445|3137)\b'
  label: Oracle internal error
  explanation: Oracle's own code failed a check or crashed. The first argument identifies the fault.
  owner: provider
  values:
    argument: '(?:arguments:|core dump) \[([^\]]{1,80})\]'
  next:
    - Package the incident with adrci, and look its first argument up with Oracle Support.
    - Find the statement in the trace file, and rule out corruption with RMAN VALIDATE.
  examples:
    - 'ORA-00600: internal error code, arguments: [kdsgrp1], [], []'

- id: oracle-wrapper
  role: symptom
  strength: hint
  match:
    - 'ORA-0*(6512|604|6550|4088|12012|12801|12008|2063|2068|29913|29400|31693|31626|39097|39001|39002|39126|27300|27301|27302|19504|17503|17502)\b'
    - 'RMAN-0(3002|3009|0569|0571)\b'
    - 'CRS-(2674|5017)\b'
    - 'ORA-0*(603|27504|27303|27140|27041|27040|27154|20000|39014|31671)\b'
  label: Generic Oracle wrapper error
  explanation: This code only says where the failure surfaced. The reason is in another code of the same stack.
  next:
    - Pull the whole error stack, including any operating system line.
    - Read the alert log and the trace file for the same time.
  examples:
    - 'ORA-06512: at "SALES.LOAD_ORDERS", line 88'
    - 'RMAN-03009: failure of backup command on c1 channel'

- id: oracle-cancelled
  role: symptom
  strength: hint
  match:
    - 'ORA-0*(1013|3156|18730)\b'
    - 'DPI-1067\b'
    - 'DPY-4024\b'
  label: Call cancelled or timed out
  explanation: The client or its timeout stopped a call that was slow or blocked.
  next:
    - Pull ASH for the session to see what it waited on.
    - Check for a blocker or a changed plan before raising the timeout.
  examples:
    - 'ORA-01013: user requested cancel of current operation'

- id: oracle-starved
  class: cpu
  strength: likely
  match:
    - 'ORA-0*445\b'
    - 'resmgr:cpu quantum'
    - 'LM(?:HB|ON).{0,80}High CPU load'
    - 'Process \w{1,6} is not scheduled for \d+ sec'
    - 'CRS-1719\b'
  label: Database host is starved
  explanation: Oracle's processes are not getting scheduled in time, usually because the host is overloaded.
  owner: platform
  next:
    - Check the run queue, CPU and swapping with sar for that period.
    - Find the busiest sessions in ASH.
  examples:
    - 'ORA-00445: background process "J000" did not start after 120 seconds'

- id: oracle-missing-log
  class: data
  strength: plausible
  match:
    - 'RMAN-0(6059|6053|6054|6025|6023|6026|6102)\b'
    - 'ORA-0*(308|19625|1291|16724|16783)\b'
    - 'Failed to request gap sequence'
    - 'All defined FAL servers have been attempted'
  label: Archived log or backup missing
  explanation: Backup, recovery or a standby needs a log or backup piece that is not where the catalogue says.
  rerun: will_fail
  owner: platform
  next:
    - Check V$ARCHIVE_GAP and RMAN's LIST BACKUP, then restore or catalogue the missing files.
    - If they are gone, take a new full backup, or roll the standby forward from the primary.
  warning: CROSSCHECK with DELETE EXPIRED silences the error but leaves the hole in recovery.
  examples:
    - 'RMAN-06059: expected archived log not found, loss of archived log compromises recoverability'

- id: oracle-standby-behind
  role: symptom
  class: service_down
  strength: hint
  match:
    - 'ORA-(16766|16778|16810|16853|16855|16857|16737|16664|16662|16058|16055)\b'
    - 'Background Media Recovery terminated with error'
  label: Standby is not keeping up
  explanation: Redo transport or apply has stopped or is lagging.
  owner: platform
  next:
    - Pull ERROR from V$ARCHIVE_DEST_STATUS, and the standby's alert log.
    - Run SHOW DATABASE VERBOSE in DGMGRL.
  examples:
    - 'ORA-16766: Redo Apply is stopped'

- id: oracle-standby-file
  class: config
  strength: likely
  match:
    - 'ORA-0*(1111|1274|16047|16057|16009|16714)\b'
  label: Standby setup is wrong
  explanation: The standby could not create a new datafile, or its Data Guard settings do not match the primary's.
  rerun: will_fail
  owner: platform
  next:
    - Compare STANDBY_FILE_MANAGEMENT, DB_FILE_NAME_CONVERT and LOG_ARCHIVE_CONFIG on both sides.
    - Create any UNNAMED file with ALTER DATABASE CREATE DATAFILE, then restart apply.
  examples:
    - 'ORA-01111: name for data file 12 is unknown - rename to correct file'

- id: oracle-media-manager
  class: service_down
  strength: plausible
  match:
    - 'ORA-(19511|27028|27030|27192|19554)\b'
  label: Backup media manager failed
  explanation: RMAN's tape or backup software returned an error. The vendor's text after the code has the reason.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Read sbtio.log and the backup server's job log.
    - Check that the backup server is up and has free media.
  examples:
    - 'ORA-19511: non RMAN, but media manager or vendor specific failure, error text:'

- id: oracle-load-setup
  class: config
  strength: likely
  match:
    - 'ORA-0*(39087|39070|39142|39145|39095|39405|31641|27038|29280|959|1918)\b'
    - 'SQL\*Loader-(100|350|522|601|941)\b'
    - 'RMAN-0(1009|0558)\b'
  label: Export or load misconfigured
  explanation: Data Pump or SQL*Loader has a wrong directory, file name, version or control file.
  rerun: will_fail
  owner: job
  next:
    - Check DBA_DIRECTORIES, and that the path is writable on every database node.
    - Check the parameter file, including VERSION and the REMAP options.
  examples:
    - 'ORA-39087: directory name EXPORT_DIR is invalid'

- id: oracle-load-input
  class: data
  strength: plausible
  match:
    - 'SQL\*Loader-(500|503|553|510)\b'
    - 'Record \d{1,12}: Rejected - Error on'
    - 'MAXIMUM ERROR COUNT EXCEEDED'
    - 'Field in data file exceeds maximum length'
    - 'KUP-04(040|020|021|026|023|101)\b'
    - 'ORA-(30653|31640|39059|39143|39246|31619|29283)\b'
  label: Load file missing or malformed
  explanation: >-
    The file for a load, import or external table is absent, incomplete or laid out differently from its definition.
  rerun: will_fail
  owner: supplier
  next:
    - Read the load's .log and .bad files.
    - Compare the file's size, delimiter and line endings with the last good one.
  examples:
    - 'Record 41: Rejected - Error on table ORDERS, column ORDER_DATE.'

- id: oracle-kernel-limit
  class: quota
  strength: certain
  match:
    - 'ORA-0*27300\b.{0,80}(?:semget|shmget) failed with status: ?28\b'
    - 'ORA-0*27300\b.{0,80}(?:fork|pthread_create) failed with status: ?11\b'
    - 'ORA-0*27090\b'
  label: Kernel limit stops Oracle
  explanation: The operating system refused a semaphore, shared memory or a process. "No space" here is not about a
    disk.
  rerun: will_fail
  owner: platform
  values:
    call: 'operation: ?(\w+) failed'
  next:
    - Compare kernel.sem, kernel.shmall, fs.aio-max-nr and the oracle user's nproc with what the instances need.
  examples:
    - 'ORA-27300: OS system dependent operation:semget failed with status: 28'

- id: oracle-ipc-buffers
  class: config
  strength: hint
  match:
    - 'ORA-0*27300\b.{0,80}sendmsg failed with status: ?105\b'
    - 'ORA-0*27301\b.{0,40}No buffer space available'
  label: No kernel buffers for the interconnect
  explanation: The kernel could not allocate a network buffer, often because the loopback MTU is too large or too little
    memory is kept free.
  rerun: may_help
  owner: platform
  next:
    - Check the MTU of the loopback interface, vm.min_free_kbytes and the host's free memory.
  examples:
    - 'ORA-27301: OS failure message: No buffer space available'

- id: oracle-instance-crashed
  role: symptom
  class: service_down
  strength: likely
  match:
    - 'terminating the instance( due to|$)'
    - 'Instance terminated by \w'
    - 'ORA-0*(469|470|471|472|473|474|481|484|1092|29740|29770|29702|29701|15064)\b'
    - 'CRS-(1607|1652|1656)\b'
  label: Instance crashed or was evicted
  explanation: A background process or the cluster ended the instance. The reason is in the lines before.
  rerun: may_help
  owner: platform
  next:
    - Read the alert log of every instance, the clusterware log and the kernel log for the minutes before.
  examples:
    - 'ORA-29740: evicted by instance number 2, group incarnation 12'

- id: oracle-swapping
  class: oom
  strength: hint
  match:
    - 'Heavy swapping observed on system'
  label: Database host is swapping
  explanation: The host is short of memory, which slows every Oracle process.
  rerun: may_help
  owner: platform
  next:
    - Compare the SGA and PGA of all instances with the host's memory, and check that HugePages are in use.
  examples:
    - 'WARNING: Heavy swapping observed on system in last 5 mins.'

- id: oracle-protocol-adapter
  role: symptom
  class: service_down
  strength: hint
  match:
    - 'ORA-12560\b'
  label: Local connection failed
  explanation: The client could not start a session, usually because the instance's service is stopped or ORACLE_SID is
    wrong.
  rerun: may_help
  owner: platform
  next:
    - Check ORACLE_SID, and that the instance and its listener are running.
  examples:
    - 'ORA-12560: TNS:protocol adapter error'

# The next three read the oracle source's own checks. Those describe now, and may have nothing to do with the ticket.
- id: oracle-check-tablespace-full
  class: disk
  strength: likely
  match:
    - 'tablespace check: .{1,128} has no room left'
  label: Tablespace is at its limit
  explanation: A tablespace has used all the space that its files can grow to, so its segments cannot extend.
  rerun: will_fail
  owner: platform
  values:
    tablespace: 'tablespace check: (\S{1,128})'
  next:
    - Check that the failing job writes to this tablespace.
    - Add a file with ALTER TABLESPACE ... ADD DATAFILE, after checking that the volume or disk group has room.
  examples:
    - 'tablespace check: USERS has no room left, at 100.0% of its 32.0 GB maximum'

- id: oracle-check-tablespace-nearly-full
  class: disk
  strength: hint
  match:
    - 'tablespace check: .{1,128} has little room left'
  label: Tablespace is nearly full
  explanation: A large load may have filled this tablespace and then given the space back.
  owner: platform
  values:
    tablespace: 'tablespace check: (\S{1,128})'
  next:
    - Look for ORA-01653 or ORA-01654 in the job's log, and check MAXBYTES in DBA_DATA_FILES.
  examples:
    - 'tablespace check: USERS has little room left, at 98.2% of its 32.0 GB maximum'

- id: oracle-check-blocker
  class: db_lock
  strength: likely
  match:
    - 'session check: session \d{1,10} .{1,400} has kept \d{1,10} waiting for'
  label: A session is blocking others
  explanation: One session holds a lock that others have waited on for a minute or more.
  rerun: may_help
  owner: job
  values:
    session: 'session check: session (\d{1,10})'
    waited: 'waiting for (\d{1,10} s)'
  next:
    - Ask the session's owner to commit or roll back. An inactive holder is usually a transaction left open.
  warning: Killing the holder rolls its work back, and the locks stay until that is done.
  examples:
    - 'session check: session 412 on instance 1 (ETL, sqlplus on edge-01, inactive) has kept 3 waiting for 840 s on TX - row lock contention'

- id: oracle-routine
  role: harmless
  match:
    - '\A(.{0,60}\n)?.{0,60}Thread \d{1,3} cannot allocate new log, sequence \d{1,12}\s{1,4}(Private strand flush|Checkpoint) not complete(\s{1,6}Current log#.{0,200})?\s{0,4}\Z'
    - '\A(.{0,60}\n)?.{0,60}ORA-(28002|28011|32004|31684|39111|39151)\b.{0,300}\s{0,4}\Z'
    - '\A(.{0,60}\n)?ORA-1109 signalled during: ALTER DATABASE CLOSE.{0,40}\s{0,4}\Z'
    - '\A(.{0,60}\n)?Patch Description: .{0,300}\Z'
  label: Routine Oracle message
  examples:
    - "Thread 1 cannot allocate new log, sequence 812\nPrivate strand flush not complete"
    - 'ORA-31684: Object type USER:"SALES" already exists'
