- id: zookeeper-no-quorum
  class: service_down
  strength: plausible
  match:
    - 'ZooKeeperServer not running'
    - 'This ZooKeeper instance is not currently serving requests'
    - 'Not sufficient followers synced'
    - 'Timeout while waiting for epoch (?:from|to be acked by) quorum'
    - 'Error contacting service\. It is probably not running'
  label: ZooKeeper has no quorum
  explanation: This server is not part of a working majority, so it turns clients away.
  rerun: may_help
  owner: platform
  next:
    - Send srvr to each member (echo srvr | nc HOST 2181) and count the leader and followers.
    - Start the missing members and check ports 2888 and 3888 between them.
  examples:
    - 'Exception causing close of session 0x0 due to java.io.IOException: ZooKeeperServer not running'

- id: zookeeper-peer-down
  role: symptom
  class: service_down
  strength: likely
  match:
    - 'Cannot open channel to \d+ at election address'
    - 'Exception when following the leader'
    - 'Unexpected exception causing shutdown while sock still open'
  label: ZooKeeper peer unreachable
  explanation: A member lost touch with another. The ensemble works as long as a majority remains.
  owner: platform
  remote: true
  values:
    host: 'election address /?([\w.-]+)'
  next:
    - Check that peer's process and log.
    - If it is running, test the election port from this host.
  examples:
    - 'WARN Cannot open channel to 3 at election address zk03/10.0.0.33:3888'

- id: zookeeper-session-lost
  role: symptom
  strength: likely
  match:
    - 'KeeperErrorCode = (?:ConnectionLoss|Session expired|OperationTimeout)'
    - 'Client session timed out, have not heard from server'
    - 'Unable to reconnect to ZooKeeper service, session \S{1,30} has expired'
    - 'ZooKeeperClientTimeoutException'
    - 'ZkTimeoutException'
    - 'CuratorConnectionLossException'
    - 'State change: (?:SUSPENDED|LOST)'
  label: ZooKeeper session lost
  explanation: The client and ZooKeeper lost contact. A long pause in the client is as common a reason as a fault in the
    ensemble.
  rerun: may_help
  next:
    - Look for a GC pause in the client just before.
    - Check the ensemble for an election or slow fsync at that time.
  examples:
    - 'KeeperException$SessionExpiredException: KeeperErrorCode = Session expired for /hbase/rs'

- id: zookeeper-slow-fsync
  class: disk
  strength: hint
  match:
    - 'fsync-ing the write ahead log in \S{1,40} took'
  label: ZooKeeper log disk slow
  explanation: Writing the transaction log is slow enough to stall requests and expire sessions.
  owner: platform
  values:
    duration: 'took (\d+ ?ms)'
  next:
    - Check iostat -x on the dataLogDir volume.
    - Give the transaction log a disk of its own.
  warning: forceSync=no can lose committed changes in a crash.
  examples:
    - 'WARN fsync-ing the write ahead log in SyncThread:1 took 8421ms which will adversely effect operation latency.'

- id: zookeeper-database
  class: disk
  strength: plausible
  match:
    - 'Unable to load database on disk'
    - 'No snapshot found, but there are log entries'
    - 'The (?:current|accepted) epoch, \w+,? is (?:older|less) than'
    - 'Last transaction was partial'
    - 'Severe unrecoverable error, from thread ?: SyncThread'
  label: ZooKeeper data unreadable
  explanation: The server cannot read or write its snapshot and log, often after the disk filled.
  rerun: will_fail
  owner: platform
  next:
    - Check space on dataDir and dataLogDir, and set autopurge.purgeInterval.
    - If the others have a quorum, move this member's version-2 folder aside and let it resync.
  warning: Clearing the data on a majority of members loses every znode.
  examples:
    - 'ERROR Unable to load database on disk'

- id: zookeeper-connections
  class: quota
  strength: certain
  match:
    - 'Too many connections from \S{1,120} - max is'
  label: ZooKeeper connection limit reached
  explanation: One client host has opened as many connections as it may.
  rerun: may_help
  owner: platform
  values:
    host: 'connections from /?([\w.-]+)'
    limit: 'max is (\d+)'
  next:
    - Find the process on that host that leaks connections (ss -tnp).
    - Raise maxClientCnxns only if they are all needed.
  examples:
    - 'WARN Too many connections from /10.0.0.15 - max is 60'

- id: zookeeper-denied
  class: auth
  strength: likely
  match:
    - 'KeeperErrorCode = (?:NoAuth|AuthFailed|InvalidACL)'
    - 'SASL authentication with Zookeeper Quorum member failed'
  label: ZooKeeper access refused
  explanation: The client did not authenticate, or the znode's ACL does not include it.
  rerun: will_fail
  owner: platform
  values:
    path: '(?:NoAuth|AuthFailed|InvalidACL) for (\S+)'
  next:
    - Run getAcl on the znode and compare it with the client's principal.
    - Check the Client section of its JAAS file and its keytab.
  examples:
    - 'KeeperException$NoAuthException: KeeperErrorCode = NoAuth for /hiveserver2'

- id: zookeeper-settings
  class: config
  strength: likely
  match:
    - 'IOException: Len error\.? '
    - 'Packet len ?\d+ is out of range'
    - 'Unreasonable length = \d+'
    - 'myid file is missing'
    - 'Invalid config, exiting abnormally'
    - 'My id \d+ not in the peer list'
    - 'is not executed because it is not in the whitelist'
    - 'does not have the form host:port'
    - 'Refusing session request for client .{1,80} as it has seen zxid'
  label: ZooKeeper setting wrong or exceeded
  explanation: A request is larger than jute.maxbuffer, or the member's own configuration is invalid.
  rerun: will_fail
  owner: platform
  next:
    - For length errors, find the oversized znode, and set the same jute.maxbuffer on servers and clients.
    - Otherwise compare myid with the server lines in zoo.cfg.
  examples:
    - 'java.io.IOException: Packet len4194400 is out of range!'

- id: zookeeper-routine
  role: harmless
  match:
    - 'Unable to read additional data from client'
    - 'Got user-level KeeperException when processing.{0,400}KeeperErrorCode = (?:NodeExists|NoNode)'
    - 'Will not attempt to authenticate using SASL'
    - 'Have smaller server identifier, so dropping the connection'
    - 'Closed socket connection for client'
    - 'Will continue connection to Zookeeper server without SASL authentication'
  unless:
    - 'Connection refused|No route to host|timed out|UnknownHost'
  label: Routine ZooKeeper message
  examples:
    - 'EndOfStreamException: Unable to read additional data from client sessionid 0x1, likely client has closed socket'
    - 'Opening socket connection to server zk01/10.0.0.31:2181. Will not attempt to authenticate using SASL (unknown error)'
