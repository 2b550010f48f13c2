- id: hdfs-safe-mode
  class: service_down
  strength: certain
  match:
    - 'Name ?node is in safe ?mode'
    - 'SafeModeException'
  unless:
    - 'Resources are low on NN'
  label: NameNode in safe mode
  explanation: The NameNode refuses writes until enough blocks are reported, or until whoever turned safe mode on turns
    it off.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'NamenodeHostName:([\w.-]+)'
  next:
    - Run hdfs dfsadmin -safemode get and hdfs dfsadmin -report.
    - Start any dead DataNodes and let safe mode end by itself.
  warning: Forcing safe mode off and running fsck -delete while DataNodes are down destroys files that would have come
    back.
  examples:
    - 'org.apache.hadoop.hdfs.server.namenode.SafeModeException: Cannot create directory /tmp/load. Name node is in safe mode. NamenodeHostName:master01'

- id: hdfs-namenode-disk
  class: disk
  strength: certain
  match:
    - 'Resources are low on NN'
    - 'NameNode low on available disk space'
    - 'Space available on volume .{0,120}below the configured reserved amount'
    - 'No image directories available'
    - 'Failed to save in any storage directories'
  label: NameNode metadata disk low
  explanation: The volume that holds the NameNode's metadata is full or failed, so it has stopped taking writes.
  rerun: will_fail
  owner: platform
  values:
    volume: 'on volume ''([^'']+)'''
  next:
    - Free space on the dfs.namenode.name.dir volumes, then run hdfs dfsadmin -safemode leave.
    - Check that checkpoints are running, or edit logs will pile up again.
  warning: Never delete edits or fsimage files to make room.
  examples:
    - 'Name node is in safe mode. Resources are low on NN. Please add or free up more resources then turn off safe mode manually.'
    - 'Space available on volume ''/dev/sdb1'' is 4096, which is below the configured reserved amount 104857600'

- id: hdfs-missing-block
  class: disk
  remote: true
  strength: likely
  match:
    - 'BlockMissingException'
    - 'Could not obtain block'
    - 'The filesystem under path .{1,200} is CORRUPT'
    - 'There are [1-9]\d* missing blocks'
    - '\d+ missing blocks, the stripe is'
  label: HDFS block missing
  explanation: No DataNode could serve a block of the file. Its replicas are lost, or their nodes are down.
  rerun: will_fail
  owner: platform
  remote: true
  values:
    path: 'file=(\S+)'
    block: '(blk_-?\d+)'
  next:
    - Run hdfs fsck PATH -files -blocks -locations and hdfs dfsadmin -report -dead.
    - Bring back dead DataNodes and disks first; restore the file only if the replicas are really gone.
  warning: hdfs fsck -delete removes the affected files for good.
  examples:
    - 'org.apache.hadoop.hdfs.BlockMissingException: Could not obtain block: BP-1-10.0.0.1-1:blk_1073741900_1076 file=/data/sales/part-0'

- id: hdfs-checksum
  class: disk
  strength: likely
  match:
    - 'fs\.ChecksumException'
    - 'Found Checksum error for'
    - 'Checksum (?:error|failed) (?:in|at) (?:block|\d)'
    - 'Unexpected checksum mismatch while writing'
    - 'Reporting bad (?:block )?BP-'
  unless:
    - 'Checksum error: file:'
  label: Corrupt block replica
  explanation: Stored bytes no longer match their checksum, which points to a failing disk or to a file changed behind
    Hadoop's back.
  owner: platform
  values:
    host: 'from DatanodeInfoWithStorage\[([\w.-]+)'
  next:
    - Run hdfs fsck -list-corruptfileblocks and confirm that good replicas remain.
    - Check dmesg and smartctl on the node that holds the bad replica.
  examples:
    - 'WARN DFSClient: Found Checksum error for BP-1:blk_1073741900_1076 from DatanodeInfoWithStorage[10.0.0.13:9866,DS-1,DISK] at 0'

- id: hdfs-volume-failed
  class: disk
  strength: certain
  match:
    - 'Too many failed volumes'
    - 'DiskOutOfSpaceException'
    - 'Removing failed volume'
    - 'DataNode failed volumes:\s?/'
    - 'Out of space: The volume with the most available space'
    - 'All directories in dfs\.datanode\.data\.dir are invalid'
    - 'DataNode\.handleDiskError'
    - 'checkDiskError(?:Async)? (?:callback )?got [1-9]\d* failed volumes'
  label: DataNode volume failed or full
  explanation: A data volume on this DataNode is full or unusable.
  owner: platform
  values:
    limit: 'volume failures tolerated: (\d+)'
  next:
    - Check df -h, dmesg and the ownership of each dfs.datanode.data.dir folder.
    - Replace or drop the bad volume; dfs.datanode.failed.volumes.tolerated lets the node run meanwhile.
  warning: Do not delete block files by hand.
  examples:
    - 'DiskChecker$DiskErrorException: Too many failed volumes - current valid volumes: 3, volumes configured: 4, volumes failed: 1, volume failures tolerated: 0'

- id: hdfs-no-datanodes
  class: service_down
  strength: certain
  match:
    - 'There are 0 datanode\(s\) running'
    - 'Live datanodes \(0\)'
    - 'Datanodes available: 0\b'
    - 'NumLiveDataNodes"? ?[:=] ?0\b'
  label: No DataNodes running
  explanation: The NameNode knows of no live DataNode, so nothing can be written.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Run hdfs dfsadmin -report and start the DataNodes.
    - If they exit or fail to register, read their logs.
  warning: Formatting the NameNode erases the file system.
  examples:
    - 'File /tmp/a could only be replicated to 0 nodes instead of minReplication (=1).  There are 0 datanode(s) running and no node(s) are excluded in this operation.'

- id: hdfs-no-room
  class: disk
  strength: likely
  match:
    - 'could only be (?:replicated|written) to \d[^\n]{0,100}There are [1-9]\d* datanode\(s\) running and (?:no|0) node'
    - 'NOT_ENOUGH_STORAGE_SPACE'
  label: No DataNode has room
  explanation: DataNodes are alive but none would take the block, usually because they are full.
  owner: platform
  remote: true
  next:
    - Check DFS Remaining for each node in hdfs dfsadmin -report.
    - Free space (trash, snapshots, old staging folders) or add capacity, then run hdfs balancer.
  examples:
    - 'File /data/a could only be written to 0 of the 1 minReplication nodes. There are 3 datanode(s) running and 0 node(s) are excluded in this operation.'

- id: hdfs-nodes-excluded
  class: network
  strength: hint
  match:
    - 'datanode\(s\) running and [1-9]\d* node\(s\) are excluded'
  label: Client cannot reach any DataNode
  explanation: The NameNode sees live DataNodes, but the client tried them and gave up on each.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Test the DataNode transfer port (9866 or 50010) from the client.
    - Behind NAT or in containers, set dfs.client.use.datanode.hostname=true.
  examples:
    - 'File /data/a could only be written to 0 of the 1 minReplication nodes. There are 3 datanode(s) running and 3 node(s) are excluded in this operation.'

- id: hdfs-space-quota
  class: quota
  strength: certain
  match:
    - '(?:DS|NS)QuotaExceededException'
    - 'QuotaByStorageTypeExceededException'
    - 'The (?:DiskSpace|NameSpace) quota .{0,240}is exceeded'
    - 'MaxDirectoryItemsExceededException'
    - 'The directory item limit of \S{1,200} is exceeded'
  label: HDFS quota exceeded
  explanation: The folder has reached its limit on bytes or on names. The disks themselves may have plenty of room.
  rerun: will_fail
  owner: platform
  values:
    path: '(?:quota|directory|limit) (?:of )?(/\S*) is exceeded'
    limit: '(?:quota|limit) ?= ?(\d+)'
    used: '(?:consumed|count|items) ?= ?(\d+)'
  next:
    - Run hdfs dfs -count -q -h on the folder; a space quota counts every replica.
    - Remove or compact old files, or raise it with hdfs dfsadmin -setSpaceQuota or -setQuota
      (dfs.namenode.fs-limits.max-directory-items for items).
  examples:
    - 'DSQuotaExceededException: The DiskSpace quota of /user/etl is exceeded: quota = 1099511627776 B = 1 TB but diskspace consumed = 1099780063232 B = 1.00 TB'
    - 'The NameSpace quota (directories and files) of directory /user/etl is exceeded: quota=1000 file count=1001'

- id: hdfs-permission
  class: auth
  strength: certain
  match:
    - 'Permission denied: user='
    - 'Permission denied by sticky bit'
    - 'Superuser privilege is required'
    - 'Permission denied\. user=\S{1,80} is not the owner'
    - 'Non-super user cannot change owner'
  label: HDFS permission denied
  explanation: The user lacks the access that this path needs.
  rerun: will_fail
  owner: platform
  values:
    principal: 'user=([^,\s]+)'
    access: 'access=(\w+)'
    path: 'inode="?([^":\s]+)'
  next:
    - Check hdfs dfs -getfacl on the path and its parents, and the user's groups (hdfs groups USER).
    - Grant the access in Ranger or with hdfs dfs -setfacl, or run as the intended user.
  warning: chmod 777 or turning permissions off opens the data to everyone.
  examples:
    - 'org.apache.hadoop.security.AccessControlException: Permission denied: user=etl, access=WRITE, inode="/warehouse":hive:hadoop:drwxr-xr-x'

- id: hdfs-lease
  class: db_lock
  strength: plausible
  match:
    - 'AlreadyBeingCreatedException'
    - 'RecoveryInProgressException'
    - 'LeaseExpiredException'
    - 'Cannot obtain block length for LocatedBlock'
    - 'does not have any open files'
    - 'because this file lease is currently owned by'
    - 'Lease mismatch on'
  label: HDFS file lease conflict
  explanation: Another writer holds the file, removed it during the write, or died without closing it.
  rerun: may_help
  owner: job
  values:
    path: '(?:No lease on|_FILE|mismatch on) (/[^\s:]+)'
  next:
    - Look for two jobs or attempts that write the same path; the audit log shows who touched it.
    - If the writer is dead, run hdfs debug recoverLease -path PATH.
  examples:
    - 'org.apache.hadoop.hdfs.server.namenode.LeaseExpiredException: No lease on /data/out/_temporary/part-0 (inode 1234): File does not exist.'
    - 'java.io.IOException: Cannot obtain block length for LocatedBlock{BP-1:blk_1_1; getBlockSize()=120}'

- id: hdfs-path-missing
  class: data
  strength: plausible
  match:
    - 'Input path does not exist'
    - 'Input Pattern \S{1,300} matches 0 files'
    - 'FileNotFoundException\)?: File (?:\S{1,300} )?does not exist'
    - 'No input paths specified in job'
  unless:
    - '\.sparkStaging|/\.staging/|\.(?:jar|zip|keytab|xml)\b(?: does not exist|\s*$)|does not have any open files|eventLog|applicationHistory|spark-events'
  label: Input path missing
  explanation: The job expected a file or folder that is not there. It is late, was moved, or the path is wrong.
  rerun: will_fail
  owner: supplier
  values:
    path: 'does not exist: (\S+)'
  next:
    - List the parent folder and check that the upstream job finished.
    - Search the NameNode audit log for a delete or rename of the path.
  examples:
    - 'org.apache.hadoop.mapred.InvalidInputException: Input path does not exist: hdfs://ns1/landing/orders/2024-03-01'
    - 'java.io.FileNotFoundException: File does not exist: /landing/orders/part-0'

- id: hdfs-output-exists
  class: config
  strength: hint
  match:
    - 'FileAlreadyExistsException'
    - 'Output directory \S{1,300} already exists'
    - '\[PATH_ALREADY_EXISTS\]'
    - 'AnalysisException: .{0,3}path \S{1,300} already exists'
    - 'already exists\. SaveMode: ErrorIfExists'
    - '\[TABLE_OR_VIEW_ALREADY_EXISTS'
    - '\[LOCATION_ALREADY_EXISTS'
    - 'The associated location ?\(.{1,300}\) already exists'
    - 'hbase\.TableExistsException'
  label: Output path already exists
  explanation: The job will not overwrite existing output. In a retried task this is only the leftover of an earlier
    failed attempt.
  rerun: will_fail
  owner: job
  next:
    - If this is a retry, read the first attempt's error.
    - Otherwise choose a new path or an explicit overwrite mode.
  warning: Confirm that nothing needs the existing output before deleting it.
  examples:
    - 'org.apache.hadoop.mapred.FileAlreadyExistsException: Output directory hdfs://ns1/out/daily already exists'

- id: hdfs-standby
  role: symptom
  class: service_down
  strength: hint
  match:
    - 'Operation category \w+ is not supported in state (?:standby|observer)'
    - 'after [1-9]\d* fail ?over attempts'
  label: Request reached a standby NameNode
  explanation: The client reached a standby. Once is normal; a run of these means that no NameNode is active or that the
    client names a single host.
  rerun: may_help
  owner: platform
  remote: true
  next:
    - Run hdfs haadmin -getAllServiceState and read the failover controllers' logs.
    - Make clients use the nameservice, not a host name.
  examples:
    - 'org.apache.hadoop.ipc.StandbyException: Operation category READ is not supported in state standby'

- id: hdfs-journal-quorum
  class: service_down
  strength: likely
  match:
    - 'Timed out waiting \d+ms for a quorum of nodes'
    - 'Got too many exceptions to achieve quorum size'
    - 'failed for required journal'
    - 'IPC''s epoch \d+ is less than the last promised epoch'
  label: JournalNode quorum lost
  explanation: The NameNode could not write its edits to a majority of JournalNodes, or was fenced, and shuts itself
    down.
  owner: platform
  remote: true
  next:
    - Check that the JournalNodes are up and that their disks are healthy.
    - Look for a long pause on the NameNode just before, then restart it.
  examples:
    - 'FATAL namenode.FSEditLog: Error: flush failed for required journal (JournalAndStream(mgr=QJM to [10.0.0.1:8485]))'

- id: hdfs-pipeline
  role: symptom
  match:
    - 'All datanodes .{0,200}are bad'
    - 'Failed to replace a bad datanode'
    - 'Bad connect ack with firstBadLink'
    - 'ack with firstBadLink as \S'
    - 'Bad response \w+ for .{0,160}from datanode'
    - 'Error Recovery for .{0,500}(?:bad datanode|is bad)'
    - 'Excluding datanode'
    - 'Exception in createBlockOutputStream'
    - 'Unable to close file because the last block'
    - 'could only be (?:replicated|written) to 0'
  label: Write pipeline lost a DataNode
  explanation: A DataNode dropped out of a write. The reason is in that node's log.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:firstBadLink as |bad datanode |from datanode |Excluding datanode |All datanodes \[?|datanode \d\()(?:DatanodeInfoWithStorage\[)?([\w.-]+):\d'
  next:
    - Read that DataNode's log and dmesg for the same minute.
    - Check its disks, open-file limit and network link.
  examples:
    - 'java.io.IOException: Bad connect ack with firstBadLink as 10.0.0.13:50010'
    - 'java.io.IOException: All datanodes [DatanodeInfoWithStorage[10.0.0.13:9866,DS-1,DISK]] are bad. Aborting...'

- id: hdfs-dead-datanode
  class: service_down
  strength: likely
  match:
    - 'removeDeadDatanode: lost heartbeat from'
  label: DataNode declared dead
  explanation: The NameNode heard nothing from a DataNode for about ten minutes and wrote it off.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'lost heartbeat from ([\w.-]+)'
  next:
    - Check that the host and its DataNode are up, and read the end of that log.
    - Watch under-replicated blocks in hdfs dfsadmin -report.
  examples:
    - 'BLOCK* removeDeadDatanode: lost heartbeat from 10.0.0.13:9866'

- id: hdfs-xceivers
  class: quota
  strength: certain
  match:
    - 'exceeds the limit of concurrent xc(?:ie|ei)vers'
  label: DataNode transfer threads exhausted
  explanation: The DataNode is serving as many streams as it is allowed.
  rerun: may_help
  owner: platform
  values:
    limit: 'concurrent xc\w+:? (\d+)'
  next:
    - Raise dfs.datanode.max.transfer.threads.
    - Find the client that holds many files open, such as a write to thousands of partitions.
  examples:
    - 'java.io.IOException: Xceiver count 4097 exceeds the limit of concurrent xcievers: 4096'

- id: hdfs-rpc-overload
  class: quota
  strength: hint
  match:
    - 'CallQueueOverflowException'
    - 'RetriableException\)?: Server too busy'
  label: NameNode call queue full
  explanation: The NameNode is receiving more calls than it can serve.
  rerun: may_help
  owner: platform
  next:
    - Find the busiest user in the audit log or the NameNode's top users metric.
    - Throttle that job, then review dfs.namenode.handler.count.
  examples:
    - 'org.apache.hadoop.ipc.RetriableException: Server too busy'

- id: hdfs-slow-io
  role: symptom
  strength: hint
  match:
    - 'Slow BlockReceiver write'
    - 'Slow (?:flushOrSync|manageWriterOsCache|ReadProcessor|waitForAckedSeqno|PacketResponder)'
  label: Slow HDFS disk or link
  explanation: A block write was slow. "To disk" and flush point to this node's disk; "to mirror" points to the network
    or the next node.
  owner: platform
  next:
    - Count these warnings by node and kind to find the outlier.
    - Check iostat -x and interface errors on it.
  examples:
    - 'WARN DataNode: Slow BlockReceiver write packet to mirror took 4210ms (threshold=300ms)'

- id: hdfs-storage-identity
  class: config
  match:
    - 'Incompatible (?:clusterIDs|namespaceIDs)'
    - 'NameNode is not formatted'
    - 'JournalNotFormattedException'
    - 'InconsistentFSStateException'
    - 'DisallowedDatanodeException'
    - 'File system image contains an old layout version'
    - 'Datanode denied communication with namenode'
    - 'Unexpected version of storage directory'
    - 'UnregisteredNodeException'
    - 'Cannot lock storage \S{1,200} The directory is already locked'
  label: HDFS storage does not match
  explanation: 'The node''s storage or identity does not belong to this cluster: a missing mount, a reformat, an
    unfinished upgrade or a host that is not allowed.'
  rerun: will_fail
  owner: platform
  next:
    - Check that the storage folders are mounted, and compare clusterID in each current/VERSION.
    - For a refused DataNode, check dfs.hosts and its reverse DNS.
  warning: Formatting the NameNode or wiping data folders destroys the data.
  examples:
    - 'java.io.IOException: Incompatible clusterIDs in /data/1/dfs/dn: namenode clusterID = CID-a; datanode clusterID = CID-b'

- id: hdfs-metadata-corrupt
  class: disk
  strength: likely
  match:
    - 'There appears to be a gap in the edit log'
    - 'Error replaying edit log at offset'
    - 'Failed to load (?:an )?FSImage file'
    - 'Gap in transactions\. Expected'
    - 'Image file \S{1,200} is corrupt with MD5'
    - 'No valid image files found'
    - 'Can''t scan a pre-transactional edit log'
    - 'EditLogInputException'
  label: NameNode metadata damaged
  explanation: The NameNode cannot read an unbroken image and edit log.
  rerun: will_fail
  owner: platform
  next:
    - Back up every name and journal folder before anything else.
    - Restore from the other NameNode (hdfs namenode -bootstrapStandby) or a healthy JournalNode.
  warning: hdfs namenode -recover can drop transactions, and -format drops everything.
  examples:
    - 'java.io.IOException: There appears to be a gap in the edit log.  We expected txid 101, but got txid 140.'

- id: hdfs-client-config
  class: config
  match:
    - 'No FileSystem for scheme'
    - 'Wrong FS: \S{1,300} expected:'
    - 'Incomplete HDFS URI'
    - 'Couldn''t create proxy provider'
    - 'Could not find any configured addresses for URI'
    - 'Server IPC version \d+ cannot communicate with client'
    - 'Invalid URI for NameNode address'
    - 'Does not contain a valid host:port authority'
    - 'but there is no \w{1,40}_USER defined'
    - 'Cannot start secure DataNode'
    - 'Protocol message end-group tag did not match'
    - 'RPC response exceeds maximum data length'
    - 'Requested data length \d+ is longer than maximum configured RPC'
    - 'Unable to determine the name ?service ID'
    - 'HA is not enabled for this namenode'
    - 'Incorrect configuration: namenode address'
    - 'Invalid value configured for dfs\.'
    - 'Specified block size is less than configured minimum'
    - 'Server asks us to fall back to SIMPLE auth'
    - 'Relative path in absolute URI'
    - 'Could not locate (?:Hadoop )?executable:? \S{0,200}winutils'
    - 'HADOOP_HOME (?:and|or) hadoop\.home\.dir are (?:unset|not set)'
    - 'Parent znode does not exist'
    - 'No fencing method configured'
    - 'Automatic failover is not enabled for'
    - 'No KeyProvider is configured'
    - 'Support for ACLs has been disabled'
  unless:
    - 'WARN.{0,40}Shell: Did not find winutils'
  label: File system client misconfigured
  explanation: The client's Hadoop settings or libraries do not match the file system that it is asked to use.
  rerun: will_fail
  owner: job
  values:
    scheme: 'for scheme:? "?(\w+)'
  next:
    - Check the URI, fs.defaultFS and HADOOP_CONF_DIR.
    - Add the connector jar for the scheme, at the cluster's Hadoop version.
  examples:
    - 'org.apache.hadoop.fs.UnsupportedFileSystemException: No FileSystem for scheme "s3a"'

- id: hdfs-filesystem-closed
  class: code
  strength: hint
  match:
    - 'IOException: Filesystem closed'
  label: Shared file system handle closed
  explanation: Something closed the cached FileSystem that the whole JVM shares. During a shutdown this is only an
    after-effect.
  owner: job
  next:
    - Look for an earlier error that began a shutdown.
    - Remove calls to FileSystem.close(), or use FileSystem.newInstance.
  examples:
    - 'java.io.IOException: Filesystem closed'

- id: hdfs-ipc-retry
  role: symptom
  class: service_down
  strength: hint
  match: 'Retrying connect to server: '
  label: Hadoop server not answering
  explanation: A client keeps trying to reach a Hadoop service. The host is down, or the network to it is cut.
  remote: true
  rerun: may_help
  owner: platform
  values:
    host: 'connect to server: ([\w.-]+)'
  next:
    - Check that the host is up and that the service on that port is running.
    - If it is, check the route and DNS from this host; an address of 0.0.0.0 means missing client settings.
  examples:
    - 'INFO ipc.Client: Retrying connect to server: master01/10.0.0.1:8032. Already tried 9 time(s)'

- id: hdfs-ipc-broken
  role: symptom
  strength: hint
  match:
    - 'No live nodes contain (?:current )?block'
    - 'Failed to renew lease for'
    - 'Address change detected\. Old'
    - 'End of File Exception between local host'
    - 'Failed on local exception'
  label: Hadoop connection broke
  explanation: The client cannot keep a connection to a Hadoop service. The final exception tells whether it is refused
    or unreachable.
  remote: true
  values:
    host: '(?:destination host is: "|Old: )([\w.-]+)'
  next:
    - Check that the service on that host and port is running.
    - If it is, check the route and DNS from this host; an address of 0.0.0.0 means missing client settings.
  examples:
    - 'WARN ipc.Client: Address change detected. Old: master01/10.0.0.1:8020 New: master01:8020'

- id: hdfs-nameservice
  class: config
  strength: likely
  match:
    - 'UnknownHostException: (?:nameservice[\w-]{0,20}|ns\d{1,2}|(?:my|ha|hdfs)-?cluster)\s{0,2}$'
  label: Name service not configured
  explanation: The client took an HA name service for a host name, which happens when it has no hdfs-site.xml that
    defines it.
  rerun: will_fail
  owner: job
  values:
    nameservice: 'UnknownHostException: ([\w-]+)'
  next:
    - Point HADOOP_CONF_DIR at the cluster's client configuration, and check dfs.nameservices in it.
  examples:
    - 'java.lang.IllegalArgumentException: java.net.UnknownHostException: nameservice1'

- id: hdfs-namenode-silent
  role: symptom
  class: service_down
  strength: likely
  match:
    - 'Entering state SERVICE_(?:NOT_RESPONDING|UNHEALTHY)'
    - 'Transport-level exception trying to monitor health of'
    - 'Unable to fence (?:NameNode|service)'
    - 'Unable to trigger a roll of the active NN'
  label: NameNode fails its health check
  explanation: The failover controller gets no healthy answer from its NameNode.
  rerun: may_help
  owner: platform
  next:
    - Read the NameNode's log and its GC log for that time.
  examples:
    - 'INFO ha.HealthMonitor: Entering state SERVICE_NOT_RESPONDING'

- id: hdfs-operation-refused
  class: config
  strength: likely
  match:
    - 'is snapshottable and already has snapshots'
    - 'can''t be moved (?:from|into) (?:an )?encryption zone'
    - 'Directory is not a snapshottable directory'
    - 'Modification on a read-only snapshot is disallowed'
    - 'Cannot delete(?:/rename)? non-empty protected directory'
  label: HDFS does not allow the operation
  explanation: A snapshot, an encryption zone or a protected directory rules out this move or deletion.
  rerun: will_fail
  owner: job
  next:
    - Remove the snapshots, or copy across zones instead of moving, as the message requires.
  examples:
    - 'rm: The directory /data/x cannot be deleted since /data/x is snapshottable and already has snapshots'

- id: hdfs-path-shape
  class: data
  strength: hint
  match:
    - 'IOException: Not a file:'
    - 'Path is not a file:'
    - 'ParentNotDirectoryException'
    - 'Check-?sum mismatch between'
    - 'Mismatch in length of source'
  label: Input is not laid out as expected
  explanation: A path is a directory where a file was expected, or the reverse, or it changed while it was copied.
  rerun: will_fail
  owner: supplier
  next:
    - List the path, and check whether something was writing to it.
  examples:
    - 'java.io.IOException: Not a file: hdfs://ns/warehouse/t/dt=1/sub'

- id: hdfs-routine
  role: harmless
  match:
    - 'The short-circuit local reads feature cannot be used'
    - 'Caught exception\s{1,4}java\.lang\.InterruptedException[\s\S]{0,500}DataStreamer\.(?:closeResponder|endBlock)'
    - 'DataXceiver error processing unknown operation[^\n]{0,200}\s{1,4}java\.io\.EOFException'
    - 'Redundant addStoredBlock request received'
    - 'SASL encryption trust check'
    - 'Exception encountered while connecting to the server ?:[^\n]{0,160}Operation category READ is not supported in state standby'
    - 'INFO.{0,200}IPC Server handler.{0,400}Operation category (?:READ|JOURNAL) is not supported in state standby'
    - '^\s{0,4}(?:Corrupt blocks|Missing (?:blocks|replicas)|Blocks with corrupt replicas)(?: \(with replication factor 1\))?:\s{1,8}0\b'
    - 'Shell: Did not find winutils'
  label: Routine HDFS message
  examples:
    - 'WARN DomainSocketFactory: The short-circuit local reads feature cannot be used because libhadoop cannot be loaded.'
    - 'WARN ipc.Client: Exception encountered while connecting to the server : org.apache.hadoop.ipc.RemoteException(org.apache.hadoop.ipc.StandbyException): Operation category READ is not supported in state standby'
