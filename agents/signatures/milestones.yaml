- id: job-succeeded
  role: succeeded
  match:
    - '(?:finished|completed|ended) with exit (?:code|status):? 0\b'
    - 'Marking task as SUCCESS'
    - 'Marking run <DagRun .{0,300}> successful'
    - 'Task instance state updated.{0,80}new_state.{1,6}success'
    - 'Job job_\w+ completed successfully'
    - 'Job Transitioned from \w+ to SUCCEEDED'
    - 'Final (?:app )?status: SUCCEEDED'
    - 'Done\. PASS=\d+ WARN=\d+ ERROR=0\b'
  unless: '\b(?:executor|container|process|command)\b.{0,60} with exit (?:code|status)'
  label: The job succeeded
  examples:
    - 'nightly_load finished with exit code 0'
    - 'INFO - Marking task as SUCCESS. dag_id=sales, task_id=load'
    - 'job_1700000000000_0042Job Transitioned from COMMITTING to SUCCEEDED'
    - 'INFO ApplicationMaster: Final app status: SUCCEEDED, exitCode: 0'

- id: job-failed
  role: failed
  match:
    - '(?:finished|completed|ended) with exit (?:code|status):? -?[1-9]'
    - 'exiting with (?:exit )?(?:code|status|rc)[ :=]{1,2}-?[1-9]'
    - '\babended\b'
    - '\babend[ =:]{1,2}[SU][0-9A-F]{3,4}\b'
    - 'Marking task as (?:FAILED|UP_FOR_RETRY)'
    - 'Marking run <DagRun .{0,300}> failed'
    - 'Task instance state updated.{0,80}new_state.{1,6}(?:failed|up_for_retry)'
    - 'Job job_\w+ failed with state'
    - 'Job Transitioned from \w+ to (?:FAILED|ERROR)'
    - 'Final (?:app )?status: (?:FAILED|KILLED)'
    - 'Done\. PASS=\d+ WARN=\d+ ERROR=[1-9]'
  unless: '\b(?:executor|container|process|command)\b.{0,60} with exit (?:code|status)'
  label: The job failed
  examples:
    - 'nightly_load finished with exit code 2'
    - 'INFO exiting with status 3'
    - 'WARN STEP020 ABENDED S0C7'
    - 'INFO - Marking task as FAILED. dag_id=sales, task_id=load'
    - 'INFO ApplicationMaster: Final app status: FAILED, exitCode: 15'

- id: service-restored
  role: restored
  match:
    - 'ready to accept (?:read.only )?connections'
    - 'ready for connections'
    - 'Completed: ALTER DATABASE OPEN'
    - 'Leaving safe mode after'
    - 'Safe mode is OFF'
    - 'Kafka Server started'
    - 'Master has completed initialization'
    - 'I have been elected leader'
    - 'Successfully registered with master'
    - 'Registered with ResourceManager as'
    - 'successfully registered with NN'
    - 'Started the new metaserver on port'
    - 'Impala has started'
    - '======== SERVER STARTED'
  label: The service is up
  examples:
    - 'LOG:  database system is ready to accept connections'
    - 'INFO Worker: Successfully registered with master spark://master-1:7077'
