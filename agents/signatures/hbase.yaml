- id: hbase-server-dead
  class: service_down
  strength: plausible
  match:
    - 'RegionServer ephemeral node deleted, processing expiration'
    - 'RegionServer(?:Stopped|Aborted)Exception'
    - 'This server is in the failed servers list'
    - 'ServerNotRunningYetException'
  label: RegionServer declared dead
  explanation: A RegionServer stopped or lost its ZooKeeper session, and its regions are offline until they move.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:expiration \[|currently processing |servers list: )([\w.-]+)'
  next:
    - Read that server's log just before the end, looking for a long pause.
    - Restart it and check that its regions are assigned.
  examples:
    - 'RegionServer ephemeral node deleted, processing expiration [worker03,16020,1700000000000]'

- id: hbase-abort
  role: symptom
  class: service_down
  strength: likely
  match:
    - 'ABORTING (?:region server|master)'
    - 'Failed to become active master'
    - 'Master exiting'
    - 'DroppedSnapshotException'
    - '(?:FailedLogClose|DamagedWAL)Exception'
    - 'YouAreDeadException'
  label: HBase server aborted
  explanation: The server shut itself down to protect its data. The reason follows on this line or comes just before.
  owner: platform
  values:
    host: 'ABORTING (?:region server|master) ([\w.-]+),'
  next:
    - Read the cause attached to the abort.
    - Check HDFS, ZooKeeper and GC pauses at that time.
  examples:
    - '***** ABORTING region server worker03,16020,1700000000000: Failed log close in log roller *****'

- id: hbase-master-down
  class: service_down
  strength: plausible
  match:
    - 'MasterNotRunningException'
    - 'PleaseHoldException'
    - 'Can''t get master address from ZooKeeper'
    - 'hbase:meta\S{0,30} is NOT online'
    - 'Master startup cannot progress'
    - 'Timedout \d+ms waiting for namespace table'
    - 'NoNode for /hbase\S{0,20}/(?:master|meta-region-server)'
  label: HBase master not ready
  explanation: No master is active, or it cannot finish starting because a system table is offline.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Read the master's log for what it is waiting on.
    - If hbase:meta is unassigned, assign it with HBCK2.
  warning: Deleting /hbase in ZooKeeper or the WAL folders can lose writes.
  examples:
    - 'org.apache.hadoop.hbase.PleaseHoldException: Master is initializing'

- id: hbase-region-offline
  class: service_down
  strength: hint
  match:
    - 'NotServingRegionException'
    - 'NoServerForRegionException'
    - 'STUCK Region-In-Transition'
    - 'RegionOfflineException'
    - 'TableNotEnabledException'
  label: Region not being served
  explanation: A region is offline. This passes quickly during a move or split; if it lasts, the region is stuck or its
    table is disabled.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'is not online on ([\w.-]+)'
  next:
    - Check regions in transition on the master's page.
    - Read the log of the server that was opening it.
  examples:
    - 'org.apache.hadoop.hbase.NotServingRegionException: orders,,1.abc. is not online on worker03,16020,1700000000000'

- id: hbase-overloaded
  class: quota
  strength: likely
  match:
    - 'RegionTooBusyException'
    - 'CallQueueTooBigException'
    - 'Call queue is full on'
    - 'RpcThrottlingException'
    - 'hbase\.quotas\.(?:Throttling|SpaceLimiting|QuotaExceeded)Exception'
    - 'Blocking updates .{0,160}memstore.{0,60}blocking'
  label: RegionServer refusing load
  explanation: Requests arrive faster than the server can queue or flush them, or than a quota allows.
  rerun: may_help
  owner: platform
  values:
    limit: 'memstore limit=([\d.]+ ?\w?)'
  next:
    - Look for one hot region, and at the flush and compaction queues.
    - Slow the writer or split the region; check list_quotas.
  examples:
    - 'org.apache.hadoop.hbase.RegionTooBusyException: Over memstore limit=512.0 M, regionName=abc'

- id: hbase-slow
  role: symptom
  strength: hint
  match:
    - 'hbase\.client\.RetriesExhausted'
    - 'hbase\.ipc\.CallTimeoutException'
    - '(?:ScannerTimeout|UnknownScanner|OutOfOrderScannerNext)Exception'
    - '\(responseTooSlow\)'
    - 'Slow sync cost: \d+ ms'
  label: HBase calls timing out
  explanation: Calls to a RegionServer were slow or ran out of retries.
  rerun: may_help
  next:
    - Read that server's log for pauses and slow HDFS writes.
    - For scans, lower hbase.client.scanner.caching.
  examples:
    - 'org.apache.hadoop.hbase.client.RetriesExhaustedException: Failed after attempts=16'

- id: hbase-corrupt-hfile
  class: disk
  strength: likely
  match:
    - 'CorruptHFileException'
    - 'Problem reading HFile Trailer'
  label: HBase store file corrupt
  explanation: A store file cannot be read, so its region cannot open.
  rerun: will_fail
  owner: platform
  values:
    path: 'from file (\S+)'
  next:
    - Run hdfs fsck and hbase hfile -m -f on the file.
    - Restore it from a snapshot, or move it aside and reassign the region.
  warning: Moving a store file aside loses the cells in it.
  examples:
    - 'CorruptHFileException: Problem reading HFile Trailer from file hdfs://ns1/hbase/data/default/orders/abc/d/f1'

- id: hbase-row-lock
  class: db_lock
  strength: likely
  match:
    - 'Timed out waiting for lock for row'
    - 'Failed getting lock(?: in batch put)?, row='
  label: HBase row lock contention
  explanation: Many writers are waiting for the same row.
  rerun: may_help
  owner: job
  next:
    - Find the row and the clients that update it.
    - Spread hot counters over several rows.
  examples:
    - 'java.io.IOException: Timed out waiting for lock for row: total in region abc'

- id: hbase-denied
  class: auth
  strength: certain
  match:
    - 'AccessDeniedException\)?: .{0,80}Insufficient permissions'
  label: HBase permission missing
  explanation: The user has no grant for this table or action.
  rerun: will_fail
  owner: platform
  values:
    principal: 'user[ =]''?([\w@./-]+)'
  next:
    - Check user_permission in the HBase shell, or the Ranger policy.
    - Grant the action on the table or namespace.
  examples:
    - 'org.apache.hadoop.hbase.security.AccessDeniedException: Insufficient permissions for user ''etl'' (table=orders, action=READ)'

- id: hbase-setup
  class: config
  strength: likely
  match:
    - 'ClockOutOfSyncException'
    - 'The node /hbase\S{0,30} is not in ZooKeeper'
    - 'relies on the ability to hsync'
    - 'NoSuchColumnFamilyException'
    - 'hbase\.(?:TableNotFound|NamespaceNotFound)Exception'
    - 'The coprocessor \S{1,200} threw'
    - 'KeyValue size too large'
    - 'Trying to load more than \d+ hfiles to one family'
    - 'Inconsistent namespace mapping properties'
  label: HBase set-up is wrong
  explanation: The client's or server's settings, clock or table layout do not match the cluster.
  rerun: will_fail
  next:
    - Compare hbase-site.xml (zookeeper.znode.parent and any limit named) and the table's description with what the job
      expects.
    - For a rejected server, check chronyc tracking.
  examples:
    - 'org.apache.hadoop.hbase.ClockOutOfSyncException: Server worker03,16020,1 has been rejected; Reported time is too far out of sync with master.'

- id: hbase-peer-config
  class: config
  strength: hint
  match:
    - 'NoNode for /hbase\S{0,20}/hbaseid'
  label: HBase root node not found
  explanation: ZooKeeper has no cluster ID under the configured parent, so the client uses the wrong one or HBase never
    started.
  rerun: will_fail
  owner: job
  next:
    - Compare zookeeper.znode.parent and hbase.zookeeper.quorum with the servers' values.
  examples:
    - 'KeeperErrorCode = NoNode for /hbase/hbaseid'

- id: hbase-misuse
  class: code
  strength: hint
  match:
    - 'TableNotDisabledException'
    - 'Field is not a long, it''s \d+ bytes wide'
    - 'IllegalArgumentException: (?:Row length is 0|No columns to insert)'
    - 'Added a key not lexically larger than previous'
    - 'WrongRowIOException'
  label: HBase refused the call
  explanation: The call does not suit the state of the table or the type of the cell.
  rerun: will_fail
  owner: job
  next:
    - Give the stack trace to the job's author.
  examples:
    - 'org.apache.hadoop.hbase.TableNotDisabledException: orders'
