- id: airflow-task-killed
  role: symptom
  class: oom
  strength: likely
  match:
    - 'Task exited with return code (-9\b|Negsignal\.SIGKILL)'
    - 'Worker exited prematurely: signal 9\b'
    - 'exited with ''signal 9 \(SIGKILL\)'''
    - 'exit_code\W{1,4}(<Negsignal\.SIGKILL|-9\b)'
    - 'Process terminated by signal.{0,200}(SIGKILL|signal\W{1,4}-?9\b)'
  label: Task killed, probably for memory
  explanation: The task's process got SIGKILL. That is probably the worker's memory limit.
  owner: job
  next:
    - Pull the worker's dmesg -T, or the pod's last state, to confirm an OOM kill.
    - Process less at a time, lower worker_concurrency, or give the worker more memory.
  examples:
    - '{local_task_job_runner.py:234} INFO - Task exited with return code -9'
    - 'billiard.exceptions.WorkerLostError: Worker exited prematurely: signal 9 (SIGKILL) Job: 41.'

- id: airflow-zombie
  role: symptom
  strength: likely
  match:
    - 'Detected zombie job'
    - 'detected as zombie'
    - 'Detected a task instance without a heartbeat'
    - 'Task did not emit heartbeat within time limit'
    - 'Failing \(?[1-9]\d{0,5}\)? (jobs|TIs) without heartbeat'
    - 'Heartbeat time limit exceeded'
    - 'Too many failed heartbeats'
  label: Task stopped sending heartbeats
  explanation: The scheduler failed a task that went silent. Its worker was killed, overloaded or cut off.
  rerun: may_help
  owner: platform
  values:
    host: '''Hostname'': ''([^'']{1,200})'''
  next:
    - Pull the worker's log and its pod or kernel events for this time.
    - Look for an OOM kill, an eviction or a slow metadata database.
  warning: A longer heartbeat threshold only delays the detection of dead workers.
  examples:
    - 'ERROR - Detected zombie job: {''msg'': "{''DAG Id'': ''sales'', ''Task Id'': ''load'', ''Hostname'': ''worker-2''}"}'

- id: airflow-state-mismatch
  role: symptom
  strength: hint
  match:
    - 'Executor reports task instance .{1,400}finished \(\w{1,20}\) although the task says'
    - 'but the task instance''s state attribute is'
    - 'Celery command failed on host'
    - 'Worker exited prematurely: (exitcode|signal (?!9\b))'
  label: Executor and task disagree
  explanation: The worker's process ended without recording a result, often before the task even started.
  rerun: may_help
  owner: platform
  values:
    host: 'failed on host: ([\w.-]{1,200})'
  next:
    - Pull the worker's own log or the pod's events; the task's log may be empty.
    - Look for a DAG import failure or a kill on that worker.
  examples:
    - 'AirflowException: Celery command failed on host: worker-2 with celery_task_id 5f1c'

- id: airflow-stopped-externally
  role: symptom
  strength: hint
  match:
    - 'Received SIGTERM\. Terminating subprocesses'
    - 'Task received SIGTERM signal'
    - 'State of this instance has been externally set to (?!success)'
    - 'Server indicated the task shouldn''t be running anymore'
    - 'Recorded pid \d{1,10} does not match the current pid'
    - 'The recorded hostname .{1,200} does not match'
  label: Task stopped from outside
  explanation: >-
    Something changed the task's state or sent it SIGTERM: a person, a DAG run timeout, the scheduler or a worker
    shutdown.
  rerun: may_help
  next:
    - Pull the audit log and the scheduler's log for this task.
    - Check dagrun_timeout, and any deployment or scale-down at this time.
  examples:
    - 'ERROR - Received SIGTERM. Terminating subprocesses.'

- id: airflow-task-timeout
  role: symptom
  strength: hint
  match:
    - 'AirflowTaskTimeout: (?!DagBag)\S'
    - 'Process timed out, PID'
    - 'Run \S{1,200} of \S{1,200} has timed-out'
    - '(Soft|Hard) time limit \([\d.]{1,12}s\) exceeded'
    - 'TaskDeferral(Error|Timeout): Trigger(/execution)? timeout'
  label: Task ran out of time
  explanation: The task or run passed its time limit. Whatever it was waiting on is the cause.
  owner: job
  next:
    - Read the task's last lines before the timeout.
    - Pull the log of the database or service that it was calling.
  examples:
    - 'airflow.exceptions.AirflowTaskTimeout: Timeout, PID: 4412'

- id: airflow-sensor-timeout
  class: data
  strength: plausible
  match:
    - 'AirflowSensorTimeout: \S'
    - 'Sensor has timed out'
    - 'Snap\. Time is OUT'
  label: Awaited input never arrived
  explanation: A sensor gave up waiting for a file, partition or upstream task.
  rerun: may_help
  owner: supplier
  values:
    limit: 'specified timeout of ([\d.]{1,12}\d)'
  who:
    - {actor: airflow-poke, find: latest, where: log, part: input, says: 'It was waiting for {who}.', headline: '{who}'}
  next:
    - Check {input|what its Poking lines name}, and whatever should deliver it.
    - For ExternalTaskSensor, check that both DAGs' logical dates line up.
  examples:
    - 'AirflowSensorTimeout: Sensor has timed out; run duration of 3612.4 seconds exceeds the specified timeout of 3600.0.'

- id: airflow-data-check
  class: data
  strength: likely
  match:
    - 'Airflow(Fail)?Exception: (Test failed\.|The following tests have failed|Threshold Check: )'
    - 'Airflow(Fail)?Exception: The (following )?query returned (None|zero rows)'
  label: Data quality check failed
  explanation: A SQL check found values outside what the pipeline accepts.
  rerun: will_fail
  owner: supplier
  next:
    - Run the check's query and look at the failing rows.
    - Check that the upstream load was complete.
  examples:
    - "airflow.exceptions.AirflowException: Test failed.\nQuery:\nSELECT COUNT(*) FROM orders"

- id: airflow-parse-timeout
  class: code
  strength: plausible
  match:
    - 'DagBag import timeout for'
    - 'Processor for .{1,300} has timed out, killing it'
    - 'Killing DAGFileProcessorProcess'
  label: DAG file parses too slowly
  explanation: Importing the DAG took longer than allowed, usually because it does real work at the top level.
  rerun: may_help
  owner: job
  values:
    path: 'import timeout for (\S{1,300})'
  next:
    - Move queries, Variable.get calls and heavy imports inside tasks.
    - If every DAG is slow, check the processor's CPU before raising dagbag_import_timeout.
  examples:
    - 'AirflowTaskTimeout: DagBag import timeout for /opt/airflow/dags/sales.py after 30.0s.'

- id: airflow-import-failed
  role: symptom
  class: code
  strength: hint
  match:
    - 'Broken DAG: \['
    - 'Failed to import: \S{1,300}\.(py|zip)'
    - 'Failed to import plugin'
  label: DAG failed to import
  explanation: The DAG file raised an error while loading.
  rerun: will_fail
  owner: job
  next:
    - Pull the traceback with airflow dags list-import-errors.
    - Import the file with python in the worker's image.
  examples:
    - 'ERROR - Failed to import: /opt/airflow/dags/sales.py'

- id: airflow-dag-definition
  class: code
  match:
    - 'AirflowDagCycleException: '
    - 'Cycle detected in DAG'
    - 'DuplicateTaskIdFound: '
    - 'AirflowDagDuplicatedIdException: '
    - 'AirflowTimetableInvalid: '
    - 'Invalid arguments were passed to \w'
    - 'jinja2\.exceptions\.(UndefinedError|TemplateSyntaxError|TemplateAssertionError): '
    - '''branch_task_ids'' must contain only valid task_ids'
    - 'Direct database access via the ORM is not allowed'
    - 'UnmappableXComTypePushed: '
    - '(XComForMappingNotPushed|ParamValidationError|TaskAlreadyInTaskGroup|AirflowDagInconsistent|SerializationError): \S'
    - 'AirflowException: (missing keyword argument|The key .{1,260} has to be|Tried to (set|create) relationships|Task is missing the start_date|DAG is missing the start_date)'
    - 'Branch callable must return (valid task_ids|either None)'
    - 'Returned output was type .{1,60} expected dictionary for multiple_outputs'
    - 'Could not serialize the XCom value'
  label: DAG or template is invalid
  explanation: The DAG's structure, an operator's arguments or a Jinja template is wrong.
  rerun: will_fail
  owner: job
  next:
    - Reproduce it with airflow dags test or airflow tasks render.
    - Fix or revert the latest change, and check for names removed by an upgrade.
  examples:
    - 'jinja2.exceptions.UndefinedError: ''execution_date'' is undefined'

- id: airflow-template-missing
  class: config
  strength: plausible
  match:
    - 'TemplateNotFound: \S'
  label: Template file not found
  explanation: Airflow treated a value ending in .sh or .sql as a template file and could not find it.
  rerun: will_fail
  owner: job
  values:
    path: 'TemplateNotFound: (\S{1,300})'
  next:
    - Deploy the file beside the DAG, or set template_searchpath.
    - To run a script without templating it, end bash_command with a space.
  examples:
    - 'jinja2.exceptions.TemplateNotFound: sql/load_orders.sql'

- id: airflow-undefined-connection
  class: config
  strength: certain
  match:
    - 'The conn_id .{1,200} isn''t defined'
    - 'KeyError: .Variable \S{1,200} does not exist'
    - '(VARIABLE|CONNECTION)_NOT_FOUND: '
    - 'Unknown hook type'
    - 'Tasks using non-existent pool'
    - 'AirflowException: .{0,80}(project[ _]id|host|login|token|connection).{0,80}(must be passed|must be provided|connection extra|is not (set|provided))'
    - 'AirflowException: (Missing required param|No valid .{1,60} supplied|SSHHook: ssh_conn_id|Cannot operate without)'
  label: Connection, variable or pool undefined
  explanation: The task refers to something that this Airflow environment does not define.
  rerun: will_fail
  owner: job
  values:
    connection: 'conn_id `([^`]{1,200})`'
    variable: 'Variable (\S{1,200}) does not exist'
  next:
    - Check with airflow connections get {connection|ID}, variables get {variable|KEY} or pools list.
    - Create it, or check the secrets backend's prefix and access.
  examples:
    - "KeyError: 'Variable export_bucket does not exist'"
    - 'airflow.exceptions.AirflowNotFoundException: The conn_id `warehouse` isn''t defined'

- id: airflow-dag-not-deployed
  class: config
  strength: plausible
  match:
    - 'Dag .{1,200} could not be found; either it does not exist or it failed to parse'
    - 'dag_id could not be found:'
    - 'DAG .{1,200} not found in serialized_dag table'
    - 'Dag not found during start up'
    - '(TaskNotFound|DagNotFound): \S'
  label: Worker cannot find the DAG
  explanation: The worker's copy of the DAG folder lacks this DAG or task, or the file failed to parse there.
  rerun: may_help
  owner: platform
  next:
    - Compare the DAG folder or bundle on the worker with the scheduler's.
    - Check git-sync and airflow dags list-import-errors.
  examples:
    - 'AirflowException: Dag ''sales'' could not be found; either it does not exist or it failed to parse.'

- id: airflow-keys-differ
  class: config
  strength: plausible
  match:
    - 'cryptography\.fernet\.InvalidToken'
    - 'Fernet key must be 32 url-safe'
    - 'Could not create Fernet object'
    - 'Can''t decrypt .{1,200}(FERNET_KEY|invalid token)'
    - 'Invalid auth token: Signature verification failed'
  label: Airflow keys do not match
  explanation: Components are using different Fernet, secret or JWT keys.
  rerun: will_fail
  owner: platform
  next:
    - Set the same fernet_key, secret_key and jwt_secret on every component.
    - If the Fernet key was rotated, add the old one back and run airflow rotate-fernet-key.
  warning: A newly generated Fernet key cannot read the passwords already stored.
  examples:
    - 'cryptography.fernet.InvalidToken'

- id: airflow-token-expired
  class: auth
  strength: likely
  match:
    - 'Invalid auth token(?!: Signature verification failed)'
    - 'ServerResponseError: .{0,60}Signature has expired'
  label: Task token rejected
  explanation: The API server refused the task's token, usually because it expired while the task was queued.
  rerun: may_help
  owner: platform
  next:
    - Compare the time queued with execution_api jwt_expiration_time.
    - Check the clocks on the worker and the API server.
  examples:
    - 'airflow.sdk.api.client.ServerResponseError: Invalid auth token: Signature has expired'

- id: airflow-setup
  class: config
  strength: certain
  match:
    - 'AirflowConfigException: \S'
    - 'You need to (upgrade|initialize|migrate) the database'
    - 'Can''t locate revision identified by'
    - 'There are still unapplied migrations'
    - 'Received unregistered task of type'
    - 'AirflowOptionalProviderFeatureException: \S'
    - 'AirflowClusterPolicyViolation: \S'
    - 'cannot use SQLite with the \w{1,20}Executor'
    - 'Refusing to deserialize untrusted content of type'
    - 'was not found in allow list for deserialization'
  label: Airflow installation misconfigured
  explanation: A setting is invalid, or the metadata schema does not match this Airflow version.
  rerun: will_fail
  owner: platform
  next:
    - Check that every component runs the same version and configuration.
    - Back up the metadata database, then run airflow db migrate if it is behind.
  warning: airflow db reset deletes all history, connections and variables.
  examples:
    - 'ERROR: You need to upgrade the database. Please run `airflow db migrate`.'

- id: airflow-stuck-queued
  class: quota
  strength: hint
  match:
    - 'stuck in queued'
    - 'Not scheduling since there are 0 open slots in pool'
    - 'Executor parallelism limit reached'
    - 'task concurrency for this task has been reached'
  label: No free slot for task
  explanation: Tasks are waiting because a pool, a concurrency limit or the workers are full.
  rerun: may_help
  owner: platform
  values:
    pool: 'open slots in pool (\S{1,100})'
  next:
    - Check the pool's slots, parallelism and max_active_tasks.
    - Check that a live worker listens on the task's queue.
  examples:
    - 'INFO - Not scheduling since there are 0 open slots in pool warehouse and require 1 pool slots'

- id: airflow-scheduler-down
  class: service_down
  strength: likely
  match:
    - 'The (scheduler|triggerer) does not appear to be running'
    - 'No alive jobs found'
    - 'Marked [1-9]\d{0,3} SchedulerJob instances as failed'
  label: Scheduler or triggerer not running
  explanation: A core Airflow process has stopped sending heartbeats.
  rerun: may_help
  owner: platform
  next:
    - Read the end of that process's log, and its exit reason.
    - Check the metadata database, then restart it.
  examples:
    - 'The scheduler does not appear to be running. Last heartbeat was received 14 minutes ago.'

- id: airflow-loop-failed
  role: symptom
  strength: hint
  match:
    - 'Exception when executing SchedulerJob'
    - 'heartbeat got an exception'
    - 'Job heartbeat failed with error'
    - 'DagFileProcessorManager \(PID=\d{1,10}\) (last sent a heartbeat|exited with exit code)'
    - 'TaskDeferralError: Trigger failure'
    - 'Triggerer''s async thread was blocked for'
  label: Airflow process hit an error
  explanation: >-
    A scheduler loop, heartbeat or trigger failed. The exception under it, often from the metadata database, is the
    cause.
  owner: platform
  next:
    - Pull the traceback from the scheduler's or triggerer's log.
    - Check the metadata database's health and connections.
  examples:
    - 'ERROR - Exception when executing SchedulerJob._run_scheduler_loop'

- id: airflow-broker-down
  class: service_down
  strength: likely
  match:
    - 'consumer: Cannot connect to (redis|amqp|sentinel)'
    - 'Connection to broker lost'
    - 'Error sending Celery task'
    - 'Connection to Redis lost'
    - 'Redis is loading the dataset in memory'
    - 'CONNECTION_FORCED - broker forced connection closure'
    - 'You can''t write against a read only replica'
    - '(MasterNotFoundError|ClusterDownError): \S'
  unless:
    - 'not known|name resolution|ACCESS_REFUSED|invalid (username-)?password|Authentication required'
  label: Celery broker unavailable
  explanation: Workers or the scheduler cannot use Redis or RabbitMQ, so tasks are not delivered.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'connect to \w{4,9}://(?:[^@\s]{0,100}@)?([\w.-]{1,200})'
  next:
    - Check the broker's process and log.
    - Once it is back, confirm with celery inspect ping that workers are consuming.
  examples:
    - 'consumer: Cannot connect to redis://redis01:6379/0: Error 111 connecting to redis01:6379.'

- id: airflow-broker-login
  class: auth
  strength: certain
  match:
    - 'ACCESS_REFUSED - Login was refused'
    - 'invalid username-password pair'
    - 'NOAUTH Authentication required'
  label: Broker login rejected
  explanation: Redis or RabbitMQ refused the password in the broker's URL.
  rerun: will_fail
  owner: platform
  next:
    - Compare broker_url with the broker's current password.
    - Restart the scheduler and workers after updating it.
  examples:
    - 'amqp.exceptions.AccessRefused: (403) ACCESS_REFUSED - Login was refused using authentication mechanism PLAIN.'

- id: airflow-broker-memory
  class: oom
  strength: certain
  match:
    - 'command not allowed when used memory'
  label: Redis is out of memory
  explanation: Redis has reached maxmemory and refuses writes.
  owner: platform
  remote: true
  next:
    - Check INFO memory and the queue lengths.
    - Raise maxmemory, or expire old results.
  warning: FLUSHALL discards every queued task.
  examples:
    - 'redis.exceptions.ResponseError: OOM command not allowed when used memory > ''maxmemory''.'

- id: airflow-broker-timeout
  class: config
  strength: plausible
  match:
    - 'PRECONDITION_FAILED - (delivery acknowledgement|consumer ack) .{0,40}timed out'
  label: Task outlasted broker's timeout
  explanation: The task ran for longer than RabbitMQ waits for an acknowledgement.
  owner: platform
  next:
    - Raise consumer_timeout above the longest task.
    - Make long waits deferrable.
  examples:
    - 'PreconditionFailed: (406) PRECONDITION_FAILED - delivery acknowledgement on channel 1 timed out.'

- id: airflow-pod-failed
  role: symptom
  strength: hint
  match:
    - 'Pod took (too long|longer than \d{1,6} seconds) to (start|be scheduled)'
    - 'Pod \S{1,250} returned a failure'
    - 'Pod Launching failed'
    - 'has been pending for longer than \d'
    - 'Pod creation failed with reason'
  label: Task's pod failed or vanished
  explanation: The pod did not start in time, failed or was deleted. Kubernetes has the reason.
  next:
    - Pull kubectl describe pod and the namespace's events.
    - Keep failed pods with on_finish_action=keep_pod so that their logs survive.
  examples:
    - 'AirflowException: Pod load-orders-x1 returned a failure.'

- id: airflow-xcom-size
  class: code
  strength: plausible
  match:
    - 'UnmappableXComLengthPushed: '
    - 'Data too long for column .value.[\s\S]{0,200}INSERT INTO xcom'
  label: XCom value too large
  explanation: A task returned more data than XCom or task mapping can hold.
  rerun: will_fail
  owner: job
  next:
    - Write the data to object storage and return its path.
    - For mapped tasks, batch the items or raise max_map_length.
  examples:
    - 'UnmappableXComLengthPushed: unmappable return value length: 4000 > 1024'

- id: airflow-command-failed
  role: symptom
  strength: hint
  match:
    - 'Bash command failed'
    - 'SSH operator error'
    - 'Cannot execute: .{0,12}spark-submit'
    - 'Docker container failed'
    - 'Some of the external tasks .{1,300} failed'
    - 'ExternalTaskFailedError: '
  label: Operator's command failed
  explanation: The command or upstream job that this task depends on failed. The reason is in its own output.
  next:
    - Read the output above this line for the first error.
    - Pull the log of the job that it launched or waited for.
  examples:
    - 'AirflowException: Bash command failed. The command returned a non-zero exit code 1.'

- id: airflow-log-unavailable
  role: symptom
  strength: hint
  match:
    - 'Could not read served logs'
    - 'Failed to fetch log file from worker'
    - '\*\*\* Log file does not exist'
  label: Task log could not be fetched
  explanation: The web server could not get the log. The task may never have started, or its worker is gone.
  owner: platform
  next:
    - Pull the scheduler's and worker's logs for this task instead.
    - Turn on remote logging so that logs outlive workers.
  examples:
    - '*** Could not read served logs: timed out'

- id: airflow-routine
  role: harmless
  match:
    - '\A.{0,200}Task exited with return code 0\s{0,4}\Z'
    - '\A.{0,200}State of this instance has been externally set to success.{0,60}\Z'
    - '\A.{0,200}Rescheduling task, marking task as UP_FOR_RESCHEDULE.{0,200}\Z'
    - '\A.{0,200}Finding ''running'' jobs without a recent heartbeat\s{0,4}\Z'
    - '\A.{0,200}Failing jobs without heartbeat after.{0,60}\Z'
    - '\A.{0,200}(Adopting or resetting|Resetting) orphaned tasks for active dag runs\s{0,4}\Z'
    - '\A.{0,200}Handling signal: tt(in|ou)\s{0,4}\Z'
    - '\A.{0,200}Exporting (the following )?env vars:.{0,1500}\Z'
    - '\A.{0,200}Unable to find AWS Connection ID .{1,100}switching to empty.{0,4}\Z'
    - '\A.{0,200}Marking task as SKIPPED.{0,300}\Z'
  label: Routine Airflow message
  examples:
    - 'INFO - Task exited with return code 0'
    - 'INFO - Adopting or resetting orphaned tasks for active dag runs'

- id: airflow-poke
  role: actor
  match: '\bPoking(?: for(?: file| key| prefix)? ?:?|:) ([^\n"]{1,200}?)(?: on \d{4}-.*| ?\.\.\. ?)?(?:"|$)'
  opens: 'Poking'
  label: input
  examples:
    - 'INFO - Poking for file /data/landing/rates.csv'
