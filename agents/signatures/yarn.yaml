- id: yarn-container-memory
  class: oom
  strength: certain
  match:
    - 'running beyond physical memory limits'
    - 'beyond the ''PHYSICAL'' memory limit'
    - 'Container killed by YARN for exceeding (?:physical )?memory limits'
    - 'exit ?(?:code|status)[:= ]{1,3}-104\b'
  unless:
    - 'virtual memory used\.\s+Consider'
  label: Container exceeded its memory
  explanation: The container's processes used more memory than it was granted, so YARN killed it. Off-heap and Python
    memory count too.
  rerun: will_fail
  owner: job
  values:
    used: '([\d.]+ ?[KMGT]?B) of [\d.]+ ?[KMGT]?B physical'
    limit: 'of ([\d.]+ ?[KMGT]?B) physical'
  next:
    - Raise spark.executor.memoryOverhead, mapreduce.map.memory.mb, mapreduce.reduce.memory.mb or
      hive.tez.container.size, and keep the heap near 80% of it.
    - If one task always fails, look for skewed keys.
  warning: Turning off yarn.nodemanager.pmem-check-enabled moves the failure to the whole host.
  examples:
    - 'Container [pid=4120,containerID=container_1_0001_01_000002] is running beyond physical memory limits. Current usage: 4.1 GB of 4 GB physical memory used'
    - 'Container killed by YARN for exceeding memory limits. 5.6 GB of 5.5 GB physical memory used.'

- id: yarn-virtual-memory
  class: oom
  strength: certain
  match:
    - 'running beyond virtual memory limits'
    - 'beyond the ''VIRTUAL'' memory limit'
    - 'exceeding (?:virtual )?memory limits\.\s.{0,40}virtual memory used'
    - 'exit ?(?:code|status)[:= ]{1,3}-103\b'
  label: Container exceeded virtual memory
  explanation: YARN killed the container for the address space that it reserved, which may be far more than it used.
  rerun: will_fail
  owner: platform
  values:
    used: '([\d.]+ ?[KMGT]?B) of [\d.]+ ?[KMGT]?B virtual'
    limit: 'of ([\d.]+ ?[KMGT]?B) virtual'
  next:
    - Raise the container's size or yarn.nodemanager.vmem-pmem-ratio.
    - If physical use is low, set yarn.nodemanager.vmem-check-enabled=false.
  examples:
    - 'Container is running beyond virtual memory limits. Current usage: 300 MB of 1 GB physical memory used; 2.4 GB of 2.1 GB virtual memory used. Killing container.'

- id: yarn-exit-137
  role: symptom
  class: oom
  strength: likely
  match:
    - 'Container killed on request\. Exit code is 137'
    - 'Container exited with a non-zero exit code 137'
    - 'container.{0,160}Exit status: 137'
  unless:
    - 'Container killed by the ApplicationMaster'
  label: Container killed with SIGKILL
  explanation: The container was killed outright, probably by the kernel for lack of memory.
  values:
    host: 'on host: ([\w.-]*\w)'
  next:
    - Look for oom-killer in dmesg or /var/log/messages on that node.
    - If it is there, raise the memory overhead or run fewer containers on each node.
  examples:
    - 'Container marked as failed: container_1_0001_01_000004 on host: worker03. Exit status: 137.'

- id: yarn-container-exit
  role: symptom
  strength: hint
  match:
    - 'Container exited with a non-zero exit code (?!137)\d+'
    - 'Exception from container-launch'
    - 'Application \S{1,60} failed \d+ times'
    - 'Container killed on request\. Exit code is 143'
    - 'Application \S{1,60} finished with failed status'
    - 'Job failed as tasks failed'
    - 'failed with state FAILED due to'
    - 'Vertex failed, vertexName='
    - 'DAG did not succeed due to VERTEX_FAILURE'
    - 'Vertex did not succeed due to'
  unless:
    - 'Container killed by the ApplicationMaster\.\s{1,4}Container killed on request\. Exit code is 143\s{1,4}Container exited with a non-zero exit code 143\.?\s{0,4}\Z'
  label: Container or application failed
  explanation: YARN reports that a process ended badly, but the reason is in that process's own log.
  values:
    application: '(application_\d+_\d+)'
  next:
    - Run yarn logs -applicationId ID and read stderr and stdout of the first container that failed.
    - For exit code 143, the NodeManager's log says who asked for the kill.
  examples:
    - 'Application application_1700000000000_0042 failed 2 times due to AM Container exited with exitCode: 1'
    - 'Vertex failed, vertexName=Map 1, vertexId=vertex_1_0001_1_00'

- id: yarn-local-dirs
  class: disk
  strength: certain
  match:
    - '(?:local|log)-dirs (?:are bad|turned bad|have errors|usable space is below)'
    - 'used space above threshold of'
    - 'Most of the disks failed'
    - 'Could not find any valid local directory for'
    - 'No space available in any of the local directories'
  label: NodeManager disks full or bad
  explanation: The node's local or log folders are full or failed. YARN stops using the node, and its containers are
    lost.
  rerun: may_help
  owner: platform
  values:
    path: 'Directory (\S+) error'
    limit: 'threshold of ([\d.]+%)'
    host: 'Node ([\w.-]+):\d+ reported UNHEALTHY'
  next:
    - Run df -h and df -i on yarn.nodemanager.local-dirs and log-dirs.
    - Find the application whose spill or logs fill them, and free or add space.
  warning: Raising max-disk-utilization-per-disk-percentage only delays a completely full disk.
  examples:
    - 'Directory /data/1/yarn/nm error, used space above threshold of 90.0%, removing from list of valid directories'
    - 'Node worker03:8041 reported UNHEALTHY with details: 1/1 local-dirs are bad: /data/1/yarn/nm'
    - 'DiskChecker$DiskErrorException: Could not find any valid local directory for output/spill0.out'

- id: yarn-node-lost
  class: service_down
  strength: likely
  match:
    - 'Node \S{1,120} is in state LOST'
    - 'Container released on a \*?lost\*? node'
    - 'Node Transitioned from \w+ to LOST'
    - 'Deactivating Node \S{1,120} as it is now LOST'
    - 'Expired:[\w.-]+:\d+ Timed out after'
    - 'TaskAttempt killed because it ran on unusable node'
  label: YARN node lost
  explanation: The ResourceManager lost a node, and the containers on it with it. The host stopped, was reclaimed, or
    was marked unhealthy.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: '(?:on host: |Deactivating Node |Expired:|unusable node )([\w.-]*\w)'
  next:
    - Run yarn node -list -all and check whether the host is up or was reclaimed.
    - Read its NodeManager log; a full disk also takes a node out.
  examples:
    - 'Container marked as failed: container_1_0001_01_000004 on host: worker03. Exit status: -100. Diagnostics: Container released on a *lost* node'
    - 'Deactivating Node worker03:8041 as it is now LOST'

- id: yarn-queue-full
  class: quota
  strength: likely
  match:
    - 'AM resource limit exceeded'
    - 'Queue \S{1,120} already has \d+ applications'
    - 'cannot accept submission of application'
    - 'exceed(?:s|ed)? (?:its )?maxAMShare'
    - 'Maximum system application limit reached'
    - 'maximum-am-resource-percent is insufficient'
    - 'Queue''s AM resource limit'
    - 'User''s AM resource limit'
    - 'exceeds? (?:the )?maxRunningApps'
  label: YARN queue at its limit
  explanation: The queue has no room for another application, so this one waits or is refused.
  rerun: may_help
  owner: platform
  values:
    queue: 'Queue (root[\w.-]*)'
  next:
    - Run yarn queue -status QUEUE and yarn top to see what holds the capacity.
    - Wait, use another queue, or raise maximum-am-resource-percent or maximum-applications.
  examples:
    - 'Application is added to the scheduler and is not yet activated. Queue''s AM resource limit exceeded.'
    - 'Queue root.etl already has 100 applications, cannot accept submission of application: application_1_0101'

- id: yarn-preempted
  class: quota
  strength: hint
  match:
    - 'Container preempted by scheduler'
    - 'Container \S{1,60} (?:on host: \S{1,120} )?was preempted'
    - 'exit ?(?:code|status)[:= ]{1,3}-102\b'
  label: Containers preempted for another queue
  explanation: The job was running above its queue's guaranteed share, and the scheduler took containers back.
  rerun: may_help
  owner: platform
  next:
    - Check the queue's guaranteed capacity against the job's size.
    - Move the job to a queue with more, or to a quieter time.
  examples:
    - 'Container preempted by scheduler'

- id: yarn-bad-request
  class: config
  strength: certain
  match:
    - 'InvalidResourceRequestException'
    - 'Required (?:executor|AM) memory .{0,200}above the max threshold'
    - 'capability required is more than the supported max container capability'
    - 'submitted by user \S{1,80} to (?:unknown|non-leaf) queue'
    - 'InvalidLabelResourceRequestException'
    - 'InvalidAuxServiceException'
    - 'The auxService:\S{1,60} does not exist'
    - 'Cannot initialize Cluster\. Please check your configuration'
    - 'either HADOOP_CONF_DIR or YARN_CONF_DIR must be set'
    - 'Invalid "?(?:mapreduce\.task\.io\.sort\.mb|io\.sort\.mb)'
    - 'tez\.runtime\.io\.sort\.mb \d+ should be larger than 0'
    - 'doesn''t satisfy minimum allocations'
    - 'Disallowed NodeManager'
    - 'Illegal capacity of [\d.]+ for'
    - 'Queue \S{1,120} is STOPPED'
    - 'Failed to construct child queues'
    - 'Invalid resource scheduler (?:memory|vcores) allocation'
    - 'container-executor\S{0,4} must (?:be owned by root|not be world or group writable)'
    - 'Invalid permissions on container-executor'
    - 'Can''t get configured value for yarn\.nodemanager'
    - 'Not able to enforce cpu weights'
  label: Request does not fit YARN
  explanation: The job asks for a container size, queue or service that this cluster does not offer.
  rerun: will_fail
  owner: job
  values:
    limit: 'max threshold \((\d+ MB)'
    queue: '(?:unknown|non-leaf) queue ?: (\S+)'
  next:
    - Compare the request with yarn.scheduler.maximum-allocation-mb and -vcores, the queue list and
      yarn.nodemanager.aux-services.
    - Correct the job's settings, or the cluster's client configuration.
  examples:
    - 'Required executor memory (16384+1638 MB) is above the max threshold (12288 MB) of this cluster!'
    - 'Application application_1_0007 submitted by user etl to unknown queue: nightly'

- id: yarn-submit-denied
  class: auth
  strength: certain
  match:
    - 'User \S{1,80} cannot submit applications to queue'
    - 'does not have permission to submit \S{1,60} to queue'
    - 'Requested user \S{1,80} is (?:not whitelisted|banned)'
    - 'main : [\s\S]{0,200}User \S{1,80} not found'
    - 'Unauthorized request to start container'
  label: User may not run here
  explanation: 'YARN refused the user: a queue ACL, an account that is missing or banned on the node, or an expired
    container token.'
  rerun: will_fail
  owner: platform
  values:
    principal: 'User (\S+) (?:cannot|does not|is |not found)'
  next:
    - Check mapred queue -showacls, id USER on the node, and min.user.id in container-executor.cfg.
    - For an expired token, compare the nodes' clocks.
  examples:
    - 'AccessControlException: User etl cannot submit applications to queue root.finance'

- id: yarn-job-limit
  class: quota
  strength: likely
  match:
    - 'Too many counters: \d+'
    - 'Split metadata size exceeded'
    - 'Too many counter groups'
    - 'The number of tasks for this job \d+ exceeds the configured limit'
  label: Job exceeded a framework limit
  explanation: The job has more counters, splits or tasks than the framework allows.
  rerun: will_fail
  owner: job
  values:
    limit: 'max=(\d+)'
  next:
    - Combine small input files or simplify the query.
    - Otherwise raise mapreduce.job.counters.max, tez.counters.max or mapreduce.job.split.metainfo.maxsize.
  examples:
    - 'LimitExceededException: Too many counters: 121 max=120'

- id: yarn-localization
  class: config
  strength: plausible
  match:
    - 'Resource \S{1,300} changed on src filesystem'
    - 'FileNotFoundException: File (?:does not exist: )?\S{1,300}\.(?:jar|zip|tar\.gz)\b'
    - 'Invalid configuration of tez jars'
    - 'FileNotFoundException: File (?:does not exist: )?\S{0,200}(?:\.sparkStaging|spark-events|applicationHistory)'
  label: Job resource cannot be localised
  explanation: A jar, archive or working folder that the job needs is missing, or was replaced after submission.
  owner: job
  next:
    - Check the path, and whether a deployment or clean-up touched it.
    - On a second application attempt, read the first attempt's log instead.
  examples:
    - 'java.io.IOException: Resource hdfs://ns1/apps/etl.jar changed on src filesystem (expected 1700000000000, was 1700000090000'

- id: yarn-task-timeout
  role: symptom
  strength: likely
  match:
    - 'AttemptID:\S{1,80} Timed out after \d+ secs'
    - 'failed to report status for \d+ seconds'
    - 'Attempt failed because it appears to make no progress'
    - 'ApplicationMaster for attempt \S{1,60} timed out'
  label: Task stopped reporting progress
  explanation: The task said nothing for the whole timeout. It hung, paused for garbage collection, or lost its node.
  next:
    - Read the thread dump at the end of the attempt's stdout.
    - Check that node's health and any outside service that the task calls.
  examples:
    - 'AttemptID:attempt_1700000000000_0004_m_000001_0 Timed out after 600 secs'

- id: yarn-fetch-failures
  role: symptom
  strength: likely
  match:
    - 'Too many fetch[- ]failures'
    - 'Exceeded MAX_FAILED_UNIQUE_FETCHES'
    - 'Shuffle\$ShuffleError'
    - 'Failed to connect to \S{1,120} with \d+ (?:map outputs|inputs)'
    - 'failures on node [\w.-]+'
    - 'Blacklisted host [\w.-]+'
  label: Map output cannot be fetched
  explanation: Tasks keep failing on one node or cannot read its output. The cause is on that node or on the path to it.
  rerun: may_help
  remote: true
  values:
    host: '(?:Failed to connect to|failures on node|Blacklisted host) ([\w.-]+)'
  next:
    - Read that NodeManager's log and check its disks.
    - Test its shuffle port (13562) from another node.
  examples:
    - 'Failed to connect to worker03:13562 with 4 map outputs'

- id: yarn-rm-unreachable
  role: symptom
  strength: hint
  match:
    - 'ERROR IN CONTACTING RM'
    - 'Could not contact RM after'
    - 'Failed to Connect to ResourceManager'
    - 'ApplicationAttemptNotFoundException'
    - 'Transitioning RM to Standby mode'
  label: ResourceManager not reachable
  explanation: The link to the ResourceManager broke, or the ResourceManager gave up its active role.
  remote: true
  next:
    - Run yarn rmadmin -getAllServiceState and read the ResourceManager's log.
    - If other nodes reach it, check this host's network.
  examples:
    - 'ERROR [RMCommunicator Allocator] RMContainerAllocator: ERROR IN CONTACTING RM.'

- id: yarn-killed-by-user
  role: symptom
  strength: likely
  match:
    - 'Application (?:\S{1,60} )?(?:was )?killed by user'
    - 'Kill job \S{1,60} received from'
    - 'Application is killed by ResourceManager as it has exceeded the lifetime'
    - 'SessionNotRunning'
  label: Application killed from outside
  explanation: A person, a scheduler or a time limit ended the application or its session.
  rerun: may_help
  next:
    - Find the request in the ResourceManager's audit log.
    - For a Tez session, read its ApplicationMaster's log.
  examples:
    - 'Application application_1700000000000_0042 was killed by user ops at 10.0.0.5'

- id: yarn-streaming-script
  class: code
  strength: hint
  match:
    - 'PipeMapRed\.waitOutputThreads\(\): subprocess failed'
    - 'Type mismatch in (?:key|value) from map'
  label: Streaming script failed
  explanation: The job's own mapper or reducer failed or emitted the wrong type.
  rerun: will_fail
  owner: job
  next:
    - Read the attempt's stderr for the script's error.
    - Run the script locally on a sample of the input.
  examples:
    - 'java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code 1'

- id: yarn-no-nodes
  class: service_down
  strength: likely
  match:
    - 'Skipping AM assignment as cluster resource is empty'
    - '^Total Nodes: ?0\b'
    - 'Requesting a new application from cluster with 0 NodeManagers'
    - '"activeNodes" ?: ?0\b'
  label: No NodeManagers running
  explanation: The ResourceManager has no usable node, so applications stay in the ACCEPTED state.
  rerun: may_help
  owner: platform
  next:
    - Run yarn node -list -all. Start the stopped NodeManagers, and read the health report of any that are unhealthy.
  examples:
    - 'Application is not yet activated. Skipping AM assignment as cluster resource is empty.'

- id: yarn-default-address
  class: config
  strength: hint
  match:
    - 'Retrying connect to server: 0\.0\.0\.0/0\.0\.0\.0:(?:803[0-3]|10020)'
  label: ResourceManager address not set
  explanation: The client calls the default address, so it probably has no yarn-site.xml. On a one-host cluster the
    service may be stopped.
  rerun: will_fail
  owner: job
  next:
    - Check HADOOP_CONF_DIR, yarn.resourcemanager.hostname and mapreduce.jobhistory.address on the client.
  examples:
    - 'INFO ipc.Client: Retrying connect to server: 0.0.0.0/0.0.0.0:8032. Already tried 3 time(s)'

- id: yarn-state-store
  class: disk
  strength: likely
  match:
    - 'DBException: Corruption:'
    - 'RocksDBException: .{0,120}(?:Corruption|checksum mismatch|Bad table magic)'
  label: Local state store corrupt
  explanation: A LevelDB or RocksDB store is damaged, usually after a crash or a full disk.
  rerun: will_fail
  owner: platform
  next:
    - Check the volume, then move the store's directory aside and start the process again.
  warning: The state that the store held, such as running containers, is lost with it.
  examples:
    - 'org.fusesource.leveldbjni.internal.NativeDB$DBException: Corruption: 1 missing files'

- id: yarn-routine
  role: harmless
  match:
    - 'Container killed by the ApplicationMaster'
    - 'Speculation: \S{1,80} succeeded first'
    - 'Memory usage of ProcessTree \d+ for container-id'
    - 'Exit code from container \S{1,60} is ?: 143'
    - 'Container released by application'
    - 'Killed this attempt as other speculative attempt'
    - 'Verifying our application has not requested more than the maximum memory'
    - 'Unable to find ''resource-types\.xml'''
  unless:
    - 'Exception\b|\wError\b|Error:|Timed out after|beyond (?:the )?\S{1,12} memory limit'
  label: Routine container clean-up
  examples:
    - 'Diagnostics report from attempt_1700000000000_0004_m_000001_0: Container killed by the ApplicationMaster.'
    - 'Memory usage of ProcessTree 4120 for container-id container_1_0001_01_000002: 300 MB of 1 GB physical memory used'
