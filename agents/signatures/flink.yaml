- id: flink-checkpoint
  role: symptom
  strength: likely
  match:
    - 'Checkpoint (?:\d+ of job \w+ )?expired before completing'
    - 'Exceeded checkpoint tolerable failure threshold'
    - 'Could not (?:complete snapshot|materialize checkpoint|perform checkpoint) \d+'
    - 'Asynchronous task checkpoint failed'
  label: Flink checkpoints failing
  explanation: Checkpoints are timing out or failing, usually from back pressure or slow storage.
  rerun: may_help
  next:
    - Find the slowest subtask in the checkpoint history and read its TaskManager's log.
    - Check back pressure and the checkpoint store.
  examples:
    - 'org.apache.flink.util.FlinkRuntimeException: Exceeded checkpoint tolerable failure threshold.'

- id: flink-taskmanager-lost
  role: symptom
  strength: likely
  match:
    - 'Heartbeat of (?:TaskManager|JobManager|ResourceManager) with id .{1,200}timed out'
    - 'TaskManager with id .{1,200}is no longer reachable'
    - 'Connection unexpectedly closed by remote task manager'
    - 'Lost connection to task manager'
    - 'The assigned slot \S{1,120} was removed'
    - 'JobManager responsible for \w+ lost the leadership'
  label: TaskManager or leader lost
  explanation: A Flink process died, paused or was cut off.
  rerun: may_help
  remote: true
  values:
    host: 'task manager ''/?([\w.-]+)'
  next:
    - Read that process's log and its container's exit reason.
    - Check for a memory kill, a long GC pause or a lost node.
  examples:
    - 'RemoteTransportException: Connection unexpectedly closed by remote task manager ''worker03/10.0.0.13:40121''.'

- id: flink-job-failed
  role: symptom
  strength: hint
  match:
    - 'Recovery is suppressed by \w+'
    - 'switched from (?:state )?\w+ to FAIL(?:ED|ING)'
    - 'Could not forward element to next operator'
    - 'Task did not exit gracefully within'
  label: Flink job failed or restarting
  explanation: A task failed. The first exception in the job's history is the one that matters.
  next:
    - Open the root exception in the job's exception history.
    - Read the TaskManager's log at the first failure, before the restarts.
  examples:
    - 'org.apache.flink.runtime.JobException: Recovery is suppressed by NoRestartBackoffTimeStrategy'

- id: flink-no-slots
  class: quota
  strength: plausible
  match:
    - 'NoResourceAvailableException'
    - 'Could not acquire the minimum required resources'
    - 'Slot request bulk is not fulfillable'
    - 'Not enough free slots available to run the job'
  label: Not enough Flink slots
  explanation: The job needs more task slots than the cluster can supply.
  rerun: may_help
  owner: platform
  next:
    - Compare the job's parallelism with the free slots.
    - If TaskManagers are not starting, check the queue, the namespace quota and their logs.
  examples:
    - 'NoResourceAvailableException: Could not acquire the minimum required resources.'

- id: flink-memory-settings
  class: config
  match:
    - 'Insufficient number of network buffers'
    - 'IllegalConfigurationException'
    - 'Size of the state is larger than the maximum permitted memory-backed state'
    - 'Cannot find meta data file ''_metadata'' in directory'
  label: Flink settings do not fit
  explanation: A setting is invalid, or the memory set aside is too small for this job's shape.
  rerun: will_fail
  owner: job
  values:
    needed: 'required (\d+), but'
  next:
    - For buffers, raise taskmanager.memory.network.fraction and .max; for state, set state.checkpoints.dir.
    - Check that the memory parts add up to taskmanager.memory.process.size.
  examples:
    - 'java.io.IOException: Insufficient number of network buffers: required 512, but only 120 available.'

- id: flink-state-mismatch
  class: config
  match:
    - 'StateMigrationException'
    - 'Cannot map checkpoint/savepoint state for operator'
    - 'Max(?:imum)? parallelism mismatch between checkpoint/savepoint'
    - 'The new state serializer .{0,200}(?:cannot|must not) be incompatible'
  label: Saved state does not fit
  explanation: The new job's operators or types do not match its savepoint.
  rerun: will_fail
  owner: job
  next:
    - Restore the former operator uids, state types and maximum parallelism.
    - Or migrate the savepoint with the State Processor API.
  warning: --allowNonRestoredState discards the state that does not map.
  examples:
    - 'Cannot map checkpoint/savepoint state for operator 0a44 to the new program, because the operator is not available in the new program.'

- id: flink-connector-missing
  class: config
  strength: certain
  match:
    - 'Could not find any factor(?:y for identifier|ies that implement)'
    - 'Could not find a suitable table factory'
    - 'Could not find a file system implementation for scheme'
    - 'No ExecutorFactory found to execute the application'
    - 'Hadoop is not in the classpath'
    - 'Unsupported options found for'
    - 'Cannot instantiate user function'
    - 'Multiple factories for identifier'
    - 'Neither a ''Main-Class'', nor a ''program-class'' entry'
  label: Flink connector not installed
  explanation: A connector, format or file system plugin is missing, or was given options that it does not know.
  rerun: will_fail
  owner: job
  values:
    connector: '(?:identifier|scheme) ''([^'']+)'''
  next:
    - Put the matching jar in lib/ or plugins/ on every node.
    - In a shaded jar, merge META-INF/services.
  examples:
    - 'ValidationException: Could not find any factory for identifier ''kafka'' that implements ''org.apache.flink.table.factories.DynamicTableFactory'' in the classpath.'

- id: flink-bad-record
  class: data
  strength: likely
  match:
    - 'Failed to deserialize (?:JSON|CSV row|Avro record|consumer record)'
    - 'is NOT NULL, however, a null value is being written'
    - 'Corrupt (?:Debezium|Canal|Maxwell) JSON message'
  label: Flink record invalid
  explanation: A record does not fit the table's format or constraints, and is read again after every restart.
  rerun: will_fail
  owner: supplier
  values:
    column: 'Column ''([^'']+)'''
  next:
    - Find the record and its producer.
    - Send such records to a side output or correct the schema.
  warning: ignore-parse-errors drops records silently.
  examples:
    - 'Column ''order_id'' is NOT NULL, however, a null value is being written into it.'

- id: flink-program-bug
  class: code
  strength: plausible
  match:
    - 'flink\.api\.common\.InvalidProgramException'
    - 'InvalidTypesException'
    - 'SqlParserException: SQL parse failed'
    - 'No operators defined in streaming topology'
    - 'doesn''t support consuming update'
    - 'Record has Long\.MIN_VALUE timestamp'
    - 'Rowtime attributes must not be in the input rows'
    - 'Column types of query result and sink for'
  label: Invalid Flink program
  explanation: The job's code or SQL cannot be turned into a valid graph.
  rerun: will_fail
  owner: job
  next:
    - Open the operator or statement named.
    - Check for fields that cannot be serialized and for missing type hints.
  examples:
    - 'org.apache.flink.api.common.InvalidProgramException: The implementation of the MapFunction is not serializable.'
