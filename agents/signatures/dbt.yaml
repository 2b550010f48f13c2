- id: dbt-test-failed
  class: data
  strength: certain
  match:
    - 'Got \d{1,12} results?, configured to fail if'
    - 'Failure in test \w'
    - '\d of \d{1,6} FAIL \d{1,12} \w'
    - 'This model has an enforced contract that failed'
    - 'source and target schemas on this incremental model are out of sync'
    - 'Snapshot target (is not a snapshot table|is missing configured columns)'
  label: A dbt test failed
  explanation: The data broke a test or a model's contract.
  rerun: will_fail
  owner: supplier
  values:
    test: 'Failure in test (\w{1,200})'
  next:
    - Run the compiled test, or use --store-failures, to see the rows.
    - Trace them to the source, or update the contract if the change is intended.
  warning: A full refresh of an incremental model loses any history that the source no longer holds.
  examples:
    - "Failure in test unique_orders_order_id (models/schema.yml)\n  Got 14 results, configured to fail if != 0"

- id: dbt-stale-source
  class: data
  strength: certain
  match:
    - 'ERROR STALE freshness of'
  label: Source data is stale
  explanation: The source's newest row is older than its freshness limit.
  rerun: may_help
  owner: supplier
  values:
    table: 'freshness of ([\w.]{1,200})'
  next:
    - Check the loader that fills this source.
    - Rerun after it has caught up.
  examples:
    - '1 of 3 ERROR STALE freshness of shop.orders ........ [ERROR STALE in 1.20s]'

- id: dbt-compilation
  class: code
  strength: plausible
  match:
    - 'Compilation Error in (model|macro|test|snapshot|seed|operation|sql_operation) '
    - 'depends on a (node|source) named .{1,200} which (was not found|is disabled)'
    - 'Found a cycle: '
    - 'dbt found (two|more than one) \w{1,20} with'
    - 'dbt was unable to infer all dependencies'
    - 'is undefined\. This can happen when calling a macro that does not exist'
    - 'Parsing Error\s{1,20}(Error reading|Invalid \w{1,20} config|at path)'
    - 'dbt\d{4}: .{0,80}(Syntax error|Failed to render)'
    - 'In dispatch: No macro named'
    - 'macro ''\w{1,100}'' takes (no keyword argument|not more than)'
  label: dbt project does not compile
  explanation: A model, macro or reference in the project is wrong.
  rerun: will_fail
  owner: job
  values:
    model: 'in model (\w{1,200})'
  next:
    - Reproduce it with dbt compile --select and the model's name.
    - Fix or revert the latest change; for a package's macro, run dbt deps.
  examples:
    - 'Compilation Error in model orders (models/orders.sql)'

- id: dbt-setup
  class: config
  strength: certain
  match:
    - 'Could not find profile named'
    - 'does not have a target named'
    - 'Env var required but not provided'
    - 'Required var ''\w{1,100}'' not found in config'
    - 'Could not find adapter type'
    - 'package\(s\) specified in packages\.yml, but only'
    - 'This version of dbt is not supported with'
    - 'Credentials in profile .{1,200} invalid'
    - '(No|Missing) dbt_project\.yml (found|file)'
    - 'Invalid value for ''--(profiles|project)-dir'''
    - 'Could not find a satisfactory version from options'
    - 'Could not find selector named'
    - 'was not found in the package index'
    - 'Could not find a matching compatible version for package'
  label: dbt setup is incomplete
  explanation: A profile, variable, package or adapter is missing, or is the wrong version.
  rerun: will_fail
  owner: job
  values:
    setting: 'not provided: ''(\w{1,100})'''
  next:
    - Run dbt debug in the job's environment.
    - Supply the profile or variable, and run dbt deps.
  examples:
    - "Parsing Error\n  Env var required but not provided: 'DBT_PASSWORD'"

- id: dbt-node-failed
  role: symptom
  strength: hint
  match:
    - '(Database|Runtime) Error in (model|test|snapshot|seed) '
    - '\d of \d{1,6} ERROR (creating|loading|snapshotting)'
    - 'Done\. PASS=\d{1,6} WARN=\d{1,6} ERROR=[1-9]'
  label: A dbt model failed
  explanation: The warehouse rejected a model. Its own message, under this line or in the summary, has the reason.
  next:
    - Pull logs/dbt.log or target/run_results.json for the first failed model.
    - After the fix, continue with dbt retry.
  examples:
    - 'Database Error in model orders (models/orders.sql)'

- id: dbt-snowflake-missing-object
  class: data
  strength: likely
  role: symptom
  match:
    - '(Object|Table|View|Schema|Stage) ''[^'']{1,300}'' does not exist or not authorized'
    - 'invalid identifier '''
    - '\b000904 \(42000\)'
    - 'View definition for .{1,300} declared \d{1,5} column'
    - 'Insert value list does not match column list'
  label: Snowflake object or column missing
  explanation: >-
    The table or column was dropped or renamed, or the role cannot see it. Snowflake uses one message for both.
  rerun: will_fail
  owner: job
  values:
    table: '(?:Object|Table|View) ''([^'']{1,300})'''
    column: 'invalid identifier ''([^'']{1,200})'''
  next:
    - Look for it with an administrator's role; if it exists, check SHOW GRANTS ON it.
    - Check whether the upstream model ran or its columns changed.
  examples:
    - "002003 (42S02): SQL compilation error:\nObject 'RAW.SHOP.ORDERS' does not exist or not authorized."
    - "SQL compilation error: error line 4 at position 2\ninvalid identifier 'REGION'"

- id: dbt-snowflake-access
  class: auth
  strength: certain
  match:
    - 'Incorrect username or password was specified'
    - 'JWT token is invalid'
    - 'Authentication token has expired'
    - 'User (temporarily locked|access disabled)'
    - 'Insufficient privileges to operate on'
    - 'Role ''[^'']{1,200}'' specified in the connect string (does not exist|is not granted)'
    - 'Database ''[^'']{1,200}'' does not exist or not authorized'
    - '(MFA|Multi-factor) authentication is required'
    - '\b(390100|390144|390114|390318|390303|003001) \(\w{5}\)'
    - 'Failure using stage area\. Cause: .{0,80}(Access Denied|Forbidden|not authorized|AccessKeyId)'
    - 'Error assuming AWS_ROLE'
    - '(Specified password has expired|OAuth access token expired|Invalid OAuth access token|Programmatic access token is invalid)'
    - 'Session no longer exists\.\s{1,3}New login required'
  label: Snowflake access denied
  explanation: The credential was rejected, or the role lacks a privilege.
  rerun: will_fail
  owner: platform
  next:
    - Check LOGIN_HISTORY for the user, and SHOW GRANTS TO ROLE.
    - Renew the key or password, or add the grant along with a future grant.
  examples:
    - '003001 (42501): SQL access control error: Insufficient privileges to operate on schema ''MARTS'''

- id: dbt-snowflake-network-policy
  class: network
  strength: certain
  match:
    - 'is not allowed to access Snowflake'
  label: Snowflake network policy blocks client
  explanation: The client's address is not on the account's allow list.
  rerun: will_fail
  owner: platform
  next:
    - Check whether the client's outbound address changed.
    - Add it to the network policy.
  examples:
    - 'Incoming request with IP/Token 203.0.113.7 is not allowed to access Snowflake.'

- id: dbt-snowflake-credits
  class: quota
  strength: certain
  match:
    - 'cannot be resumed because resource monitor'
    - 'Your (free trial has ended|account is suspended due to lack of payment)'
  label: Snowflake credit quota used
  explanation: A resource monitor or a billing limit has suspended the warehouse.
  rerun: will_fail
  owner: platform
  values:
    warehouse: 'Warehouse ''([^'']{1,200})'''
  next:
    - Run SHOW RESOURCE MONITORS, and find the spend in WAREHOUSE_METERING_HISTORY.
    - Raise CREDIT_QUOTA once the spend is understood.
  examples:
    - '090073 (22000): Warehouse ''ETL_WH'' cannot be resumed because resource monitor ''MONTHLY'' has exceeded its quota.'

- id: dbt-snowflake-context
  class: config
  strength: certain
  match:
    - 'No active warehouse selected in the current session'
    - 'This session does not have a current (database|schema)'
    - 'Warehouse ''[^'']{1,200}'' (is suspended|does not exist)'
    - 'Integration ''[^'']{1,200}'' (does not exist|associated with the stage)'
    - 'Location ''[^'']{1,400}'' is not allowed by integration'
    - 'Verify the account name is correct'
    - 'Actual statement count \d{1,4} did not match the desired statement count'
    - 'Change tracking is not enabled or has been missing'
  label: Snowflake session lacks a warehouse
  explanation: The session has no usable warehouse, database or schema.
  rerun: will_fail
  owner: job
  next:
    - Set the warehouse, database and schema in the profile.
    - Check that the role has USAGE on them and that AUTO_RESUME is on.
  examples:
    - '000606 (57P03): No active warehouse selected in the current session.'

- id: dbt-snowflake-lock
  class: db_lock
  strength: certain
  match:
    - 'has locked table ''.{1,300}'' in transaction'
    - 'number of waiters for this lock exceeds'
    - '\b000625 \(57014\)'
  label: Snowflake table is locked
  explanation: Another transaction holds the table, and this statement stopped waiting.
  rerun: may_help
  owner: job
  next:
    - Find the holder with SHOW LOCKS IN ACCOUNT.
    - Stop overlapping runs, or end an abandoned one with SYSTEM$ABORT_TRANSACTION.
  examples:
    - '000625 (57014): Statement ''01b2'' has locked table ''ORDERS'' in transaction 1709 and this lock has not yet been released.'

- id: dbt-snowflake-bad-rows
  class: data
  strength: certain
  match:
    - '(Numeric value|Timestamp|Date|Time|Boolean value) ''.{0,200}'' is (not recognized|out of range)'
    - 'is too long and would be truncated'
    - 'NULL result in a non-nullable column'
    - 'Duplicate row detected during DML action'
    - 'Number of columns in file \(\d{1,5}\) does not match'
    - 'Failed to cast variant value'
    - 'Invalid UTF8 detected in string'
    - 'Number out of representable range'
    - 'Found character .{1,12} instead of (field|record) delimiter'
    - 'Remote file ''.{1,400}'' was not found'
    - 'Single-row subquery returns more than one row'
    - '\b(100069|100051|100096) \(\w{5}\)'
    - '\b100(035|038|039|040|044|046|065|071|072|074|078|080|090|112) \(22\w{3}\)'
    - 'Stream ''?\S{1,200} (is|has become) stale'
    - 'Time travel data is not available for table'
    - 'End of record reached while expected to parse column'
    - 'Field delimiter .{1,8} found while expecting record delimiter'
    - 'matching enclosing character .{1,8} not found before end of file'
    - 'Max LOB size \(\d{1,12}\) exceeded'
    - 'Can''t parse ''.{0,200}'' as \w{1,12} with format'
    - 'View definition for .{1,300} declared \d{1,5} column\(s\), but'
  label: Snowflake rejected the rows
  explanation: A value does not fit its column, a file does not match its format, or a merge key is duplicated.
  rerun: will_fail
  owner: supplier
  next:
    - Find the rows with TRY_CAST, a count by key, or COPY with VALIDATION_MODE.
    - Correct the source, or clean the rows in staging.
  warning: ON_ERROR = CONTINUE drops the bad rows.
  examples:
    - '100038 (22018): Numeric value ''n/a'' is not recognized'

- id: dbt-snowflake-sql
  class: code
  strength: plausible
  match:
    - 'syntax error line \d{1,6} at position'
    - 'is not a valid group by expression'
    - 'Unsupported subquery type cannot be evaluated'
    - 'Invalid argument types for function'
    - 'SQL compilation error:\s{1,20}(ambiguous column name|Unknown function|duplicate column name)'
    - '\b001003 \(42000\)'
    - '(not enough|too many) arguments for function \['
    - 'invalid number of result columns for set operator'
    - 'Window function .{1,200} (appears outside of|may not be nested|requires ORDER BY)'
  label: Invalid Snowflake statement
  explanation: The compiled SQL is not valid.
  rerun: will_fail
  owner: job
  next:
    - Open the model under target/run at the line given.
    - Fix or revert the latest change to it or its macros.
  examples:
    - '001003 (42000): SQL compilation error: syntax error line 12 at position 0 unexpected ''from''.'

- id: dbt-snowflake-timeout
  role: symptom
  strength: hint
  match:
    - 'Statement reached its statement or warehouse timeout'
    - 'SQL execution (was )?cancell?ed'
  label: Snowflake statement timed out
  explanation: The statement was cancelled after running or queueing for too long.
  owner: job
  next:
    - Pull the query's profile and its QUERY_HISTORY row.
    - Look for queueing, spilling or a join that multiplies rows.
  examples:
    - '000630 (57014): Statement reached its statement or warehouse timeout of 3,600 second(s) and was canceled.'

- id: dbt-invalid-statement
  class: code
  strength: hint
  match:
    - '\b00[12]\d{3} \(42(601|710|P\d\d|803|804)\): .{0,40}SQL compilation error'
    - '(^|\s\s)Compilation Error$'
  label: Statement did not compile
  explanation: dbt or Snowflake rejected the statement before running it. The next line gives the reason.
  rerun: will_fail
  owner: job
  next:
    - 'Run the compiled statement by hand, and compare it with the last version that worked.'
  examples:
    - '002002 (42710): SQL compilation error:'

- id: dbt-snowflake-value
  class: data
  strength: hint
  match:
    - '\b100\d{3} \(22\w{3}\): '
  label: Snowflake could not use a value
  explanation: An SQL state that starts with 22 means that a value was malformed or out of range.
  rerun: will_fail
  owner: supplier
  next:
    - 'Find the value with the TRY_ form of the conversion, or with VALIDATE for a load.'
  examples:
    - '100037 (22018): Boolean value is not valid'

- id: dbt-snowflake-incident
  class: service_down
  strength: hint
  match:
    - 'Processing aborted due to error \d{1,9}:\d{1,12}'
    - 'SQL execution internal error'
  label: Snowflake internal error
  explanation: Snowflake itself failed while running the statement.
  rerun: may_help
  owner: provider
  next:
    - 'Rerun once, then give Snowflake support the query ID and the incident number.'
  examples:
    - '000603 (XX000): SQL execution internal error:'

- id: dbt-routine
  role: harmless
  match:
    - '\A.{0,200}Done\. PASS=\d{1,6} WARN=\d{1,6} ERROR=0 .{0,80}\Z'
    - '\A.{0,200}Unable to do partial parsing because.{0,200}\Z'
    - '\A.{0,200}\d of \d{1,6} (START test|PASS) \w.{0,400}\Z'
  label: Routine dbt message
  examples:
    - '06:00:41  Done. PASS=42 WARN=0 ERROR=0 SKIP=0 TOTAL=42'
