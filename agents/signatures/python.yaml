- id: python-memory
  class: oom
  strength: certain
  match:
    - '(?<!except )(?<!raise )\bMemoryError(: \S|:? ?$|\(\))'
    - 'ArrayMemoryError: '
    - 'Unable to allocate [\d.]{1,12} [KMGTPE]iB for an array'
    - 'ArrowMemoryError: '
    - '(malloc|realloc) of size \d{1,20} failed'
    - 'C error: out of memory'
    - 'CUDA out of memory'
    - 'Out of Memory Error: (failed to|could not|Allocation)'
    - 'exceeded 95% memory budget'
  label: Python ran out of memory
  explanation: The process asked for more memory than it could get, usually by loading a whole data set at once.
  rerun: will_fail
  owner: job
  values:
    size: 'Unable to allocate ([\d.]{1,12} \w{3})'
  next:
    - At {code|the step that failed}, read in chunks and only the columns needed, and check joins for duplicate keys.
    - Otherwise give the worker more memory.
  examples:
    - "Traceback (most recent call last):\n  File \"load.py\", line 9, in <module>\nMemoryError"
    - 'numpy.core._exceptions._ArrayMemoryError: Unable to allocate 14.2 GiB for an array with shape (1905000000,)'

- id: python-worker-died
  role: symptom
  class: oom
  strength: hint
  match:
    - 'BrokenProcessPool: \S'
    - 'TerminatedWorkerError: \S'
    - 'KilledWorker: \S'
    - 'was sent SIGKILL! Perhaps out of memory'
  label: Child process died, probably memory
  explanation: A pool worker vanished without raising an exception. It was probably killed for memory.
  next:
    - Pull dmesg -T or the container's exit reason.
    - Try fewer workers or smaller chunks.
  examples:
    - 'concurrent.futures.process.BrokenProcessPool: A process in the process pool was terminated abruptly'

- id: python-missing-module
  class: config
  strength: certain
  match:
    - '(ModuleNotFoundError|ImportError)(: |\(["''])No module named'
    - 'python[\d.]{0,5}: No module named'
    - 'Missing optional dependency'
    - 'Unable to find a usable engine'
    - 'PackageNotFoundError: \S'
    - 'DistributionNotFound: \S'
    - 'NoSuchModuleError: Can''t load plugin'
  unless:
    - '\bWARNING\b.{0,200}(optional|falling back|not available|disabled)'
  label: Python module not installed
  explanation: The interpreter that ran the job cannot find {module|a package that the job needs}.
  rerun: will_fail
  owner: job
  values:
    module: 'No module named ''?([\w.]{1,100})'
  next:
    - Run python -c 'import {module|MODULE}' with the interpreter that the job uses.
    - Add it to the image or requirements on every worker; for your own code, check PYTHONPATH.
  warning: A package installed by hand on a running worker is gone when that worker is replaced.
  examples:
    - 'ModuleNotFoundError: No module named ''openpyxl'''
    - 'sqlalchemy.exc.NoSuchModuleError: Can''t load plugin: sqlalchemy.dialects:postgres'

- id: python-version-mismatch
  class: config
  strength: certain
  match:
    - 'ImportError: cannot import name'
    - 'numpy\.(dtype|ndarray|ufunc) size changed, may indicate binary incompatibility'
    - 'numpy\.core\.multiarray failed to import'
    - 'ImportError: .{0,80}(requires version|only supports OpenSSL|must be installed)'
    - 'pkg_resources\.(Contextual)?VersionConflict'
    - 'Descriptors can ?not be created directly'
    - 'unsupported pickle protocol'
    - 'was removed in the NumPy \d'
    - 'AttributeError: ''(DataFrame|Series)'' object has no attribute ''(append|iteritems|ix|as_matrix)'''
    - 'AttributeError: ''(Engine|OptionEngine|Connection)'' object has no attribute ''(execute|cursor)'''
    - 'compiled using NumPy 1\.x cannot be run in'
    - 'AttributeError: module ''lib'' has no attribute ''(X509|OpenSSL)_'
    - 'Detected (mismatched|incompatible) Protobuf Gencode'
    - 'ImportError: .{0,300}undefined symbol: '
    - 'TypeError: (''type'' object is not subscriptable|unsupported operand type\(s\) for \|: ''type'')'
    - 'TypeError: (code\(\) takes at (most|least) \d|an integer is required \(got type bytes\))'
  unless:
    - 'most likely due to a circular import'
    - 'RuntimeWarning: numpy'
  label: Package versions do not match
  explanation: An installed package is not the version that the code, or another package, was written for.
  rerun: will_fail
  owner: job
  values:
    module: 'cannot import name ''\w{1,100}'' from ''([\w.]{1,100})'''
  next:
    - Compare pip freeze with the last good run, and run pip check.
    - Pin the versions that worked and rebuild the image.
  examples:
    - 'ImportError: cannot import name ''url_quote'' from ''werkzeug.urls'''
    - 'ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject'

- id: python-api-changed
  class: config
  strength: plausible
  match:
    - 'AttributeError: module ''[\w.]{1,100}'' has no attribute'
    - 'TypeError: .{0,120}got an unexpected keyword argument'
    - 'AttributeError: Can''t get attribute ''\w{1,100}'' on <module'
    - '\bImportError: (?!No module|cannot import)\S'
  label: Library lacks the expected API
  explanation: >-
    The code uses a name or argument that the installed library does not have. An upgrade is the usual reason, and a
    typo the other.
  rerun: will_fail
  owner: job
  next:
    - Check whether the package's version changed since the last good run.
    - Pin the old version or update the call.
  examples:
    - 'AttributeError: module ''numpy'' has no attribute ''float'''

- id: python-pip-install
  class: config
  strength: likely
  match:
    - '\bpip3?\W{1,4}install\b.{0,300}(?:exited with code|returned non-zero exit status) [1-9]'
    - 'No matching distribution found for'
    - 'Could not find a version that satisfies the requirement'
    - 'ResolutionImpossible'
    - 'package versions have conflicting dependencies'
    - 'Failed (building wheel for|to build installable wheels)'
    - 'Could not build wheels for'
    - 'error: (metadata-generation-failed|subprocess-exited-with-error|externally-managed-environment)'
    - 'requires a different Python'
    - 'is not a supported wheel on this platform'
    - 'DO NOT MATCH THE HASHES'
    - '(PackagesNotFoundError|UnsatisfiableError|ResolvePackageNotFound):'
    - 'No solution found when resolving'
    - 'pip subprocess to install build dependencies did not run successfully'
    - '(pg_config executable not found|Python\.h: No such file|Microsoft Visual C\+\+ [\d.]{1,6} or greater is required)'
    - 'ERROR: (Invalid requirement|Could not open requirements file)'
    - '(SolverProblemError|version solving failed)'
    - 'is not a valid wheel filename'
  unless:
    - 'NewConnectionError|ConnectTimeoutError|ProxyError|CERTIFICATE_VERIFY_FAILED'
  label: Package installation failed
  explanation: pip or conda could not find, resolve or build the requested packages for this Python.
  rerun: will_fail
  owner: job
  values:
    module: 'No matching distribution found for (\S{1,100})'
  next:
    - Read the lines above for connection errors, which make every package look missing.
    - Reproduce with the same Python version and constraints file, then fix the pin or add the build dependency.
  examples:
    - 'ERROR: No matching distribution found for pandas==9.1.0'

- id: python-missing-setting
  class: config
  strength: likely
  match:
    - 'raise KeyError\(key\) from None\s{1,4}.{0,120}KeyError: ''\w{2,60}'''
    - 'configparser\.(NoSection|NoOption|MissingSectionHeader|Parsing|DuplicateOption)Error: '
    - 'ImproperlyConfigured: \S'
    - 'validation errors? for \w{0,40}(Settings|Config)\b'
    - 'yaml\.(scanner\.Scanner|parser\.Parser|constructor\.Constructor)Error: '
    - 'Could not parse (SQLAlchemy|rfc1738) URL'
    - '(MissingSchema|InvalidSchema|InvalidURL): (Invalid URL|No connection adapters)'
    - 'error: (the following arguments are required|unrecognized arguments):'
    - '(UnknownTimeZone|ZoneInfoNotFound)Error: '
    - 'FileNotFoundError: .{0,300}\.(ya?ml|ini|cfg|conf|toml|env|pem|properties|jar)'''
    - 'python[\d.]{0,5}: can''t open file'
  label: Required setting missing or invalid
  explanation: The program could not read a setting that it needs from its environment or configuration file.
  rerun: will_fail
  owner: job
  next:
    - Compare the job's environment and configuration with those of the last good run.
    - Set the value where the worker reads it, then restart the worker.
  examples:
    - "    raise KeyError(key) from None\nKeyError: 'WAREHOUSE_URL'"
    - 'configparser.NoSectionError: No section: ''database'''

- id: python-missing-input
  class: data
  strength: plausible
  match:
    - 'FileNotFoundError: \S'
    - 'IOError: \[Errno 2\]'
    - 'ValueError: No objects to concatenate'
    - 'OSError: Passed non-file path'
  unless:
    - 'FileNotFoundError: .{0,300}\.(ya?ml|ini|cfg|conf|toml|env|pem|properties|jar)'''
    - 'in _execute_child'
  label: Input file not found
  explanation: A file that the job reads is not there. It may be late, renamed, or on another worker's disk.
  owner: supplier
  values:
    path: 'No such file or directory: ''([^'']{1,300})'''
  next:
    - List {folder|the path} from the worker, and check the date in its name.
    - Check that the upstream step finished, and rerun once the file is there.
  examples:
    - 'FileNotFoundError: [Errno 2] No such file or directory: ''/landing/orders_2024-03-01.csv'''

- id: python-missing-program
  class: config
  strength: likely
  match:
    - 'in _execute_child[\s\S]{0,500}(FileNotFoundError|OSError): \[(Errno|WinError) 2\]'
  label: Subprocess program not found
  explanation: Python tried to start a program that is not installed or not on PATH.
  rerun: will_fail
  owner: job
  next:
    - Check PATH as the worker sees it.
    - Install the program in the worker's image or call it by its full path.
  examples:
    - "  File \"subprocess.py\", line 1863, in _execute_child\n    raise child_exception_type(errno_num, err_msg, err_filename)\nFileNotFoundError: [Errno 2] No such file or directory: 'gsutil'"

- id: python-missing-column
  class: data
  match:
    - 'KeyError: .{0,300}(not in index|not found in axis|are in the \[?columns)'
    - 'pandas.{0,80}in get_loc\b[\s\S]{0,600}KeyError: \S'
    - 'Usecols do not match columns'
    - 'Length mismatch: Expected axis has'
    - 'No match for FieldRef'
    - 'ColumnNotFoundError: \S'
    - 'Field .{1,100} does not exist in (table )?schema'
    - 'Missing column provided to ''parse_dates'''
    - 'Worksheet named .{1,100} not found'
  label: Expected column is missing
  explanation: The data does not have the columns that the code expects, so its schema has probably changed.
  rerun: will_fail
  owner: supplier
  values:
    column: 'KeyError: "?\[?''([^'']{1,100})'''
  next:
    - Compare the input's header with the last good file, including case, spaces and the delimiter.
    - Ask the supplier about the change, or map the new name.
  examples:
    - 'KeyError: "[''customer_id''] not in index"'
    - "  File \"pandas/core/indexes/base.py\", line 3812, in get_loc\n    raise KeyError(key) from err\nKeyError: 'amount'"

- id: python-malformed-file
  class: data
  strength: certain
  match:
    - 'Error tokenizing data\. C error: (?!out of memory)'
    - 'No columns to parse from file'
    - '_csv\.Error: '
    - 'CSV parse error:'
    - 'Parquet magic bytes not found'
    - 'Parquet file size is \d{1,3} bytes'
    - 'Couldn''t deserialize thrift'
    - 'Excel file format cannot be determined'
    - 'XLRDError: Unsupported format'
    - 'UnpicklingError: \S'
    - '(XMLSyntaxError|ElementTree\.ParseError|ExpatError): \S'
    - '(BadZipFile|BadGzipFile|tarfile\.ReadError): \S'
    - 'Compressed file ended before the end-of-stream marker'
    - 'zlib\.error: Error -[35] while decompressing'
  label: Input file is malformed
  explanation: The file is empty, cut short or not in the format that the reader expects.
  rerun: will_fail
  owner: supplier
  values:
    line: 'fields in line (\d{1,12})'
  next:
    - Look at the file's size and at the line named.
    - Get a good copy, or correct the delimiter, quoting or format option.
  warning: Skipping bad lines drops rows without telling anyone.
  examples:
    - 'pandas.errors.ParserError: Error tokenizing data. C error: Expected 8 fields in line 4012, saw 9'
    - 'pyarrow.lib.ArrowInvalid: Parquet magic bytes not found in footer.'

- id: python-bad-json
  class: data
  strength: plausible
  match:
    - 'JSONDecodeError: \S'
    - 'ValueError: (No JSON object could be decoded|Trailing data|Expected object or value)'
  label: Text is not valid JSON
  explanation: >-
    The parser got something other than JSON. A failure at the first character often means an empty body or an HTML
    error page.
  owner: supplier
  next:
    - Print the first bytes of the input and, for a response, its status code.
    - Fix the source, or read it as JSON lines if that is what it is.
  examples:
    - 'json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)'

- id: python-encoding
  class: data
  strength: plausible
  match:
    - 'Unicode(De|En)codeError: \S'
    - 'codec can''t (decode byte|encode character)'
    - 'string literal cannot contain NUL'
  label: Text in an unexpected encoding
  explanation: The data holds characters that the chosen encoding cannot represent.
  rerun: will_fail
  owner: supplier
  next:
    - Find the real encoding with file -i and pass it explicitly.
    - If the codec named is ascii, set a UTF-8 locale on the worker.
  warning: errors="ignore" silently removes characters.
  examples:
    - 'UnicodeDecodeError: ''utf-8'' codec can''t decode byte 0xe9 in position 81: invalid continuation byte'

- id: python-bad-value
  class: data
  strength: plausible
  match:
    - 'could not convert string to float'
    - 'invalid literal for int\(\) with base'
    - 'time data .{1,100} does(n''t| not) match format'
    - 'unconverted data remains'
    - 'Unable to parse string .{1,200} at position'
    - 'Cannot convert (non-finite values|float NaN to integer)'
    - '(OutOfBoundsDatetime|DateParseError): \S'
    - 'Unknown (datetime )?string format'
    - 'decimal\.InvalidOperation: '
    - 'Arrow(Invalid|TypeError): \S'
    - 'Input (X )?contains NaN'
    - 'cannot reindex (on an axis with duplicate labels|from a duplicate axis)'
    - 'Index contains duplicate entries'
    - 'MergeError: Merge keys are not unique'
    - 'You are trying to merge on \w{1,20} and'
    - 'TypeError: ''[<>]=?'' not supported between instances of ''(str'' and ''float|float'' and ''str)'''
    - 'ValueError: (day is out of range for month|year -?\d{1,12} is out of range|Invalid isoformat string|NaTType does not support|badly formed hexadecimal UUID)'
    - 'Out of range float values are not JSON compliant'
    - 'Found array with 0 sample\(s\)'
    - '(NonExistentTime|AmbiguousTime)Error: \S'
    - 'conversion from `\w{1,20}` to `.{1,40}` failed in column'
    - 'ValueError: (Columns must be same length as key|All arrays must be of the same length|Length of values \(\d{1,12}\) does not match|\d{1,6} columns passed, passed data had)'
    - 'Python int too large to convert to (C long|SQLite INTEGER)'
  label: Value has the wrong type
  explanation: A value in the data cannot be converted to the type that its column should have.
  rerun: will_fail
  owner: supplier
  values:
    column: 'Conversion failed for column (\S{1,100})'
  next:
    - Find the rows that hold the value in the message.
    - Have the source corrected, or set such rows aside before converting.
  examples:
    - 'ValueError: could not convert string to float: ''N/A'''
    - 'pyarrow.lib.ArrowTypeError: ("Expected bytes, got a ''int'' object", ''Conversion failed for column zip with type object'')'

- id: python-validation
  class: data
  strength: plausible
  match:
    - '\d validation errors? for (?!\w{0,40}(Settings|Config)\b)\w'
    - '(jsonschema|marshmallow)\.exceptions\.ValidationError: '
    - 'pandera\.errors\.SchemaErrors?: '
    - 'Validation with Great Expectations failed'
    - '\.IntegrityError: \S'
    - 'fastavro\.[\w.]{1,40}(Validation|SchemaResolution)Error: \S'
    - 'AvroTypeException: The datum'
  label: Data failed validation
  explanation: Records broke a declared schema or constraint.
  rerun: will_fail
  owner: supplier
  next:
    - Read which field and rule failed, and pull a few offending records.
    - Correct the data, or the rule if the change is intended.
  examples:
    - 'pydantic_core._pydantic_core.ValidationError: 2 validation errors for Order'

- id: python-syntax
  class: code
  strength: certain
  match:
    - '(?<![\w.])SyntaxError: (invalid|unexpected (EOF|character)|unterminated|EOL|f-string|Missing paren|unmatched|expected(?!.{0,60} in JSON)|closing|positional|non-default|keyword|''.{1,12}'' (was|outside))'
    - '(IndentationError|TabError): \S'
    - 'NameError: (global )?name '''
    - 'UnboundLocalError: \S'
    - 'most likely due to a circular import'
  label: Mistake in the Python code
  explanation: The code has a syntax error, a name that was never given a value, or a circular import.
  rerun: will_fail
  owner: job
  next:
    - Open {code|the file and line in the last frame}, and check the latest change to it.
    - Fix or revert it; if the code is unchanged, check the worker's Python version.
  examples:
    - 'NameError: name ''run_date'' is not defined'
    - 'SyntaxError: invalid syntax'

- id: python-exception
  class: code
  strength: plausible
  match:
    - '\bAttributeError: (?!module ''|Can''t get attribute)\S'
    - '\bIndexError: \S'
    - '\bZeroDivisionError: \S'
    - '\bRecursionError: \S'
    - '\bNotImplementedError: \S'
    - 'PicklingError: \S'
    - 'RuntimeError: (dictionary changed size|Event loop is closed|generator raised)'
    - 'ValueError: (too many values to unpack|not enough values to unpack|The truth value of|I/O operation on closed file)'
    - 'daemonic processes are not allowed to have children'
    - 'sqlalchemy\.(orm\.)?exc\.(DetachedInstance|Argument|ObjectNotExecutable|MissingGreenlet)\w{0,5}: '
    - '\bTypeError: (?!.{0,120}got an unexpected keyword|''[<>]=?'' not supported between instances of ''(str'' and ''float|float'' and ''str))\S'
    - 'RuntimeError: (asyncio\.run\(\) cannot be called|This event loop is already running|cannot schedule new futures|Working outside of)'
    - 'An attempt has been made to start a new process before the'
    - 'Object of type \w{1,60} is not JSON serializable'
  label: Unhandled exception in the code
  explanation: The code met a value or state that it does not handle.
  rerun: will_fail
  owner: job
  next:
    - Open {code|the last frame that is in your own code} and check its latest change.
    - If the code is unchanged, look for an empty or null input that it has not met before.
  examples:
    - 'TypeError: ''NoneType'' object is not subscriptable'
    - 'IndexError: list index out of range'

- id: python-vague-exception
  class: code
  strength: hint
  match:
    - '\bKeyError: \S'
    - '\bAssertionError(: \S|$)'
  label: Unhandled lookup or failed assertion
  explanation: The code raised a general error that can come from a bug or from unexpected input.
  owner: job
  next:
    - Read the message and {code|the last frame in your own code}.
    - Compare this run's input and parameters with the last good run.
  examples:
    - 'KeyError: ''results'''

- id: python-tls-trust
  class: auth
  strength: certain
  match:
    - 'CERTIFICATE_VERIFY_FAILED'
    - 'certificate verify failed'
    - 'SSLCertVerificationError[:(]'
    - 'CertificateError.{0,200}doesn''t match'
    - 'alert[ _](unknown[ _]ca|certificate[ _](expired|required|unknown)|bad[ _]certificate)'
    - 'x509: certificate (signed by unknown authority|has expired|is valid for)'
    - 'SSL certificate problem:'
  label: TLS certificate not trusted
  explanation: >-
    The server's certificate has expired, names another host, or comes from an authority that the client does not
    trust.
  rerun: will_fail
  owner: platform
  values:
    host: '(?:host=''|https://)([\w.-]{1,200})'
  next:
    - Inspect the chain and dates with openssl s_client -showcerts -connect.
    - Renew the certificate, or add its authority to the bundle named by REQUESTS_CA_BUNDLE or SSL_CERT_FILE.
  warning: Turning verification off exposes credentials to anyone on the path.
  examples:
    - 'HTTPSConnectionPool(host=''api.example.com'', port=443): SSLError(SSLCertVerificationError(1, ''[SSL: CERTIFICATE_VERIFY_FAILED] certificate has expired''))'

- id: python-tls-protocol
  class: config
  strength: plausible
  match:
    - '\[SSL: (WRONG_VERSION_NUMBER|UNSUPPORTED_PROTOCOL|TLSV1_ALERT_PROTOCOL_VERSION|DH_KEY_TOO_SMALL|UNSAFE_LEGACY_RENEGOTIATION_DISABLED|NO_SHARED_CIPHER|UNKNOWN_PROTOCOL)'
    - 'Could not find a suitable TLS CA certificate bundle'
    - 'Incompatible ssh (peer|server) \(no acceptable'
  label: TLS or SSH settings do not match
  explanation: The two ends share no TLS version or cipher, or one of them is not speaking TLS on this port.
  rerun: will_fail
  owner: platform
  next:
    - Check the scheme, port and proxy URL.
    - See what the server offers with openssl s_client.
  examples:
    - 'ssl.SSLError: [SSL: WRONG_VERSION_NUMBER] wrong version number (_ssl.c:1129)'

- id: python-http-unreachable
  class: network
  strength: likely
  match:
    - 'ConnectTimeoutError\('
    - '(exceptions|httpx|httpcore)\.ConnectTimeout(Error)?\b(?!\()'
    - 'ProxyError\(''(Cannot|Unable to) connect to proxy'
  label: HTTP endpoint unreachable
  explanation: The client could not open a connection to the server or its proxy in time.
  rerun: may_help
  owner: platform
  remote: true
  values:
    host: 'host=''([^'']{1,200})'''
  next:
    - Try the URL with curl -v from the worker.
    - Check egress rules, NAT, HTTPS_PROXY and NO_PROXY.
  examples:
    - 'requests.exceptions.ConnectTimeout: HTTPSConnectionPool(host=''api.example.com'', port=443): Max retries exceeded'

- id: python-http-no-answer
  role: symptom
  class: network
  strength: hint
  match:
    - 'Read timed out\. \(read timeout='
    - 'httpx\.(ReadTimeout|RemoteProtocolError)'
    - 'socket\.timeout: '
    - 'Remote end closed connection without response'
    - 'IncompleteRead\(\d'
    - 'ChunkedEncodingError: '
    - 'EOF occurred in violation of protocol'
    - 'ServerDisconnectedError: '
    - 'Error reading SSH protocol banner'
    - 'SSHException: Server connection dropped'
    - 'SMTPServerDisconnected: \S'
  label: Server stopped answering
  explanation: >-
    The connection opened, but the reply was late or cut off. Either the server is struggling or something between
    dropped it.
  rerun: may_help
  remote: true
  values:
    host: 'host=''([^'']{1,200})'''
  next:
    - Pull the server's and the load balancer's logs for this minute.
    - Retry with backoff, and ask for less in each request.
  examples:
    - 'ReadTimeout: HTTPSConnectionPool(host=''api.example.com'', port=443): Read timed out. (read timeout=30)'

- id: python-http-denied
  class: auth
  strength: likely
  match:
    - '\b40[137] Client Error'
    - 'HTTP Error 40[137]\b'
    - 'Client error ''40[137] '
    - 'ClientResponseError: 40[13]\b'
    - '(ExpiredSignatureError|InvalidGrantError|InvalidClientError): \S'
    - 'error\W{1,6}(invalid_auth|not_authed|token_revoked|token_expired|account_inactive|missing_scope|invalid_client|invalid_token)\b'
    - 'Salesforce(AuthenticationFailed|ExpiredSession): \S'
    - 'WebException.{0,120}\(40[137]\) '
  unless:
    - 'rate ?limit|quota'
  label: HTTP request not authorised
  explanation: The server rejected the caller's credentials or rights.
  rerun: will_fail
  owner: job
  next:
    - Read the response body for the reason.
    - Renew the token or key, and check its scopes.
  examples:
    - 'requests.exceptions.HTTPError: 401 Client Error: Unauthorized for url: https://api.example.com/v1/orders'

- id: python-http-throttled
  class: quota
  strength: certain
  match:
    - '\b429 Client Error'
    - 'HTTP Error 429\b'
    - 'Client error ''429 '
    - 'too many 429 error responses'
    - 'ClientResponseError: 429\b'
    - '403 Client Error: rate limit'
    - 'WebException.{0,120}\(429\) '
  label: HTTP rate limit reached
  explanation: The server is refusing requests because this client sends too many.
  rerun: may_help
  owner: job
  next:
    - Honour Retry-After and back off.
    - Lower the concurrency, or ask for a higher limit.
  examples:
    - 'requests.exceptions.HTTPError: 429 Client Error: Too Many Requests for url: https://api.example.com/v1/orders'

- id: python-http-unavailable
  class: service_down
  strength: likely
  match:
    - '\b50[234] Server Error'
    - 'HTTP Error 50[234]\b'
    - 'Server error ''50[234] '
    - 'too many 50[0234] error responses'
    - 'WebException.{0,120}\(50[234]\) '
  unless:
    - 'slow ?down|rate ?limit|throttl'
  label: HTTP service unavailable
  explanation: The server, or the gateway in front of it, reported that it cannot serve requests.
  rerun: may_help
  remote: true
  values:
    host: 'url: https?://([\w.-]{1,200})'
  next:
    - Check the service's health and its own log.
    - Rerun once it has recovered.
  examples:
    - 'requests.exceptions.HTTPError: 503 Server Error: Service Unavailable for url: https://api.example.com/v1/orders'

- id: python-pool-exhausted
  class: quota
  strength: certain
  match:
    - 'QueuePool limit of size \d'
    - 'PoolError: connection pool exhausted'
    - 'PoolTimeout: \S'
    - 'EmptyPoolError: \S'
    - 'Failed getting connection; pool exhausted'
  label: Connection pool exhausted
  explanation: Every connection in the client's pool was in use for the whole wait.
  rerun: may_help
  owner: job
  values:
    limit: 'QueuePool limit of size (\d{1,6})'
  next:
    - Look for sessions that are never closed, and slow queries that hold connections.
    - Match pool_size and max_overflow to the number of threads.
  warning: A bigger pool only delays the failure if connections leak.
  examples:
    - 'sqlalchemy.exc.TimeoutError: QueuePool limit of size 5 overflow 10 reached, connection timed out, timeout 30.00'

- id: python-database-locked
  class: db_lock
  strength: likely
  match:
    - 'OperationalError.{0,40}database (table )?is locked'
    - 'Could not set lock on file'
    - 'StaleDataError: \S'
    - 'The file lock .{1,200} could not be acquired'
  label: Another writer got there first
  explanation: Another process holds the embedded database's write lock, or changed the same row first.
  rerun: may_help
  owner: job
  who:
    - {actor: linux-process, part: holder, id: 'lock is held in .{0,300}?\(PID (\d{1,10})\)', says: 'The lock was held by {who}.'}
  next:
    - Find the other writer with fuser -v {path|FILE}, or look for overlapping runs.
    - Run the writers one at a time, or move to a database server.
  examples:
    - 'sqlite3.OperationalError: database is locked'

- id: python-session-rolled-back
  role: symptom
  strength: hint
  match:
    - 'PendingRollbackError: \S'
    - 'Can''t reconnect until invalid transaction is rolled back'
    - 'transaction has been rolled back due to a previous exception'
  label: Session failed earlier
  explanation: SQLAlchemy refuses more work on this session because of an earlier error.
  next:
    - Pull the first database error from earlier in this process's log.
    - Roll the session back when a statement fails.
  examples:
    - 'sqlalchemy.exc.PendingRollbackError: Can''t reconnect until invalid transaction is rolled back.'

- id: python-subprocess-failed
  role: symptom
  strength: hint
  match:
    - 'CalledProcessError: Command'
    - 'TimeoutExpired: Command'
  label: A subprocess failed
  explanation: A child command ended with an error. Its own output has the reason.
  next:
    - Pull the child's stderr.
    - Run the same command by hand as the job's user.
  examples:
    - 'subprocess.CalledProcessError: Command ''[''./load.sh'']'' returned non-zero exit status 1.'

- id: python-index-unreachable
  class: network
  strength: certain
  match:
    - 'Retrying \(Retry\(total=0,?.{0,200}connection broken by ''(NewConnection|ConnectTimeout|Proxy|ReadTimeout|NameResolution)Error.{0,500}/simple/'
    - 'CondaHTTPError: HTTP 000 CONNECTION FAILED'
  label: Package index unreachable
  explanation: pip could not connect to its index, so it then reports that no version exists.
  rerun: may_help
  owner: platform
  next:
    - 'Test the index from the same subnet, and check the proxy, NAT route and index-url.'
  examples:
    - 'WARNING: Retrying (Retry(total=0)) after connection broken by ''NewConnectionError(''[Errno 101] Network is unreachable'')'': /simple/pandas/'

- id: python-index-login
  class: auth
  strength: certain
  match:
    - '401 Error, Credentials not correct for'
    - 'HTTP error 40[13] while getting http'
    - 'fatal: (could not read Username for|Authentication failed for) '
  label: Package or Git login refused
  explanation: The private index or repository did not accept the credentials used to fetch code.
  rerun: will_fail
  owner: job
  next:
    - 'Renew the token in the index URL, pip.conf or the Git credential.'
  examples:
    - 'WARNING: 401 Error, Credentials not correct for https://pkgs.example.com/simple/etl/'

- id: python-transfer-login
  class: auth
  strength: certain
  match:
    - 'ssh_exception\.(Authentication|BadHostKey|PasswordRequired)Exception'
    - 'ssh_exception\.BadAuthenticationType'
    - 'SSHException: (not a valid \w{1,10} private key|No authentication methods available|Server .{1,200} not found in known_hosts)'
    - 'SMTPAuthenticationError: \S'
    - 'error_perm: 530\b'
  label: SSH, FTP or mail login refused
  explanation: The server rejected the password or key, or its host key is not the known one.
  rerun: will_fail
  owner: job
  next:
    - 'Try the same login by hand, and ask the server''s owner whether a key or password changed.'
  examples:
    - 'paramiko.ssh_exception.AuthenticationException: Authentication failed.'

- id: python-private-key
  class: config
  strength: hint
  match:
    - 'Could not deserialize key data'
    - 'Password was (not given but private key is encrypted|given but private key is not encrypted)'
    - 'Bad decrypt\. Incorrect password'
  label: Private key cannot be read
  explanation: The key is in the wrong format, has lost its line breaks, or has the wrong passphrase.
  rerun: will_fail
  owner: job
  next:
    - 'Test the stored key with openssl pkey -noout, using the same passphrase.'
  examples:
    - 'ValueError: Could not deserialize key data.'

- id: python-warnings
  role: harmless
  match:
    - '\.py:\d{1,6}:? \w{0,40}(Deprecation|Future|SettingWithCopy|InsecureRequest|Performance|Resource|RemovedIn\w{1,12})Warning:'
    - '\A.{0,200}Connection pool is full, discarding connection.{0,200}\Z'
    - 'WARNING: Running pip as the ''root'' user'
    - 'WARNING: You are using pip version'
    - 'file_cache is (unavailable when using|only supported with) oauth2client'
    - '\.py:\d{1,6}:? UserWarning: (Your application has authenticated using end user credentials|pandas only supports SQLAlchemy|You have an incompatible version of ''pyarrow'')'
    - '\A.{0,200}Your application has authenticated using end user credentials.{0,500}\Z'
    - '\A.{0,200}pip''s dependency resolver does not currently take into account.{0,200}(\n.{0,300}(incompatible|not installed)\.){0,40}(\nSuccessfully installed.{0,4000})?\Z'
  unless:
    - '^Traceback \(most recent call last\):(?![\s\S]{0,3000}file_cache is unavailable)'
  label: Routine Python warning
  examples:
    - '/app/load.py:14: FutureWarning: The default value of regex will change'
    - 'WARNING - Connection pool is full, discarding connection: api.example.com'
