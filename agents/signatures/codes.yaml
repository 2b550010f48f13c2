# Families of numbered errors, by the class or range that their vendor files them under: SQLSTATE, MySQL, SQL Server,
# Db2, errno, HTTP, signals and exit codes. An entry with no explanation takes its card from general.yaml.

- id: codes-memory
  class: oom
  strength: certain
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:53200|HY001|HY013|S1001|8200\d)\b'
    - '(?:Errno|errcode|os error)\W{1,3}12\b|WinError (?:8|14|1455)\b'
    - '(?:exit|return)\w{0,2}[ _]?(?:with )?(?:code|status)\W{1,3}(?:-1073741801|3221225495)\b'
  label: Out of memory
  examples:
    - 'SQLSTATE: 82003 the sorter could not get a page while spilling'
    - 'ERROR 1037 (HY001): the server could not get a buffer'
    - 'fork failed with errno 12'

- id: codes-disk
  class: disk
  strength: certain
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:53100|XX00[12])\b'
    - '(?:Errno|errcode|os error)\W{1,3}(?:5|27|28|30|117|122)\b|WinError (?:23|39|112|1392)\b'
    - '(?:HTTP\S{0,4}|status|response)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}507\b'
    - '\bSQL0?(?:289|964|968|1477|1585)[NC]\b|SQLCODE\W{1,2}-(?:289|964|968)\b'
    - '\b(?:Msg|Error:) (?:60[15]|82\d|110[15]|51[2-8]\d|89\d\d|900[1-4]), (?:Level|Severity)'
  label: Storage full or failing
  examples:
    - 'SQLSTATE=XX001 the heap page fails its check'
    - 'write failed (os error 27)'
    - 'DB2 SQL Error: SQLCODE=-964, the transaction log is used up'

- id: codes-network
  class: network
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:08(?:00[0167]|S01)|HYT01)\b'
    - '(?:Errno|errcode|os error)\W{1,2}(?:-[235]|51|54|60|65|10[0-4]|11[023]|1005[0-4]|10060|1100[1-4])\b|WinError (?:53|64|1005[0-4]|1006[05]|1100[1-4])\b'
    - '\bE(?:NETDOWN|NETRESET|CONNABORTED|HOSTDOWN|AI_AGAIN|AI_NONAME|NOTFOUND)\b'
    - 'curl: \((?:5|6|28|35|52|55|56)\)|\bSQL30081N\b'
  unless: 'refused|authentication|password'
  label: Network trouble
  examples:
    - 'SQLState: 08006 the link to the server was lost in the middle of a call'
    - 'OSError: [WinError 10054] the other side closed the socket'
    - 'curl: (56) Recv failure'

- id: codes-service-down
  class: service_down
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:57P0[1-4]|57019|08004)\b'
    - '(?:HTTP\S{0,4}|status|response|error|code)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}(?:50[234]|52[1-3])\b(?![.,]\d|, Level)'
    - '\b50[34]\W{1,3}(?:Service|Gateway)|Gateway Time-?out'
    - 'curl: \(7\)|\bSQL(?:1032|1224)N\b'
  unless: 'slow ?down|throttl|rate ?limit|too many'
  label: A needed service is down
  examples:
    - 'request failed with HTTP 503 from the catalog'
    - 'error: 504 Gateway Timeout'
    - 'SQL1032N No start database manager command was issued'

- id: codes-auth
  class: auth
  strength: certain
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:28\w{3}|4250[12]|0[LP]000)\b'
    - '(?:HTTP\S{0,4}|status|response|error|code)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}40[137]\b(?![.,]\d|, Level)'
    - '\b40[13]\W{1,3}(?:Unauthori[sz]ed|Forbidden)'
    - 'Error\)?:? \(?(?:104[45]|1130|114[23]|1227|1370|1410|1698|1820|1862|3118)(?:, ["'']| \()'
    - '(?:Errno|errcode|os error)\W{1,3}13\b|WinError (?:1314|1326)\b'
    - '\bSQL(?:055[12]|1060|1092|30082)N\b|SQLCODE\W{1,2}-(?:55[12]|4214|30082)\b'
    - '\b(?:Msg|Error:) (?:229|230|262|297|300|916|15247|184[5-8]\d|33134), (?:Level|Severity)'
  unless: 'rate ?limit|quota|throttl|firewall|read.only'
  label: Access refused
  examples:
    - 'SQLSTATE[28000] invalid authorization specification'
    - 'the API call failed with status code 403 for this account'
    - 'ERROR 1698 (28000): the root account takes no password here'

- id: codes-quota
  class: quota
  strength: certain
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:53[034]00|54\w{3}|57030|HY014)\b'
    - '(?:HTTP\S{0,4}|status|response|error|code)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}(?:402|413|429|430|509)\b(?![.,]\d|, Level)'
    - 'Error\)?:? \(?(?:1040|111[67]|1135|1203|1226|1461)(?:, ["'']| \()'
    - '(?:Errno|errcode|os error)\W{1,3}(?:7|23|24|105)\b|WinError 1005[5]\b|\bSIGX(?:CPU|FSZ)\b'
    - '\b(?:Msg|Error:) (?:1204|17809|862[3]|8632|109[23]\d|40501|4991[89]), (?:Level|Severity)'
  label: A limit was reached
  examples:
    - 'SQLSTATE: 54000 the statement is over a program limit'
    - 'upload rejected: HTTP 413 Request Entity Too Large'
    - 'ERROR 1226 (42000): the account has used its hourly allowance'

- id: codes-lock
  class: db_lock
  strength: certain
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:40(?:001|P01|XL\d)|55P03|55006|57033|2D521)\b'
    - '(?:HTTP\S{0,4}|status|response)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}(?:412|423)\b'
    - 'Error\)?:? \(?(?:1020|1099|1100|1205|1213|3101|3572)(?:, ["'']| \()'
    - '(?:Errno|errcode|os error)\W{1,3}(?:16|26|37)\b|WinError 3[23]\b|\bE(?:BUSY|DEADLK|TXTBSY)\b|Device or resource busy'
    - '\bSQL091[13]N\b|SQLCODE\W{1,2}-91[13]\b'
    - '\b(?:Msg|Error:) (?:1205|1222|3702|396[01]|506[14]|4130[125]|41325), (?:Level|Severity)'
  label: Lock or write conflict
  examples:
    - 'SQLSTATE: 40001 the transaction was rolled back to keep a serial order'
    - 'OSError: [Errno 16] Device or resource busy: ''/data/staging'''
    - 'SQL0911N The current transaction has been rolled back'

- id: codes-data
  class: data
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:2[13]\w{3}|22(?!023|022)\w{3}|44000|42(?:703|P01|S02|S22|K03|KD9|825|711)|KD00[1239]|3F000)\b'
    - 'Error\)?:? \(?(?:1032|1048|1054|1062|1136|1146|1242|126[1-5]|1292|1300|136[456]|1406|141[16]|145[12]|1526|1690|314[01]|3819)(?:, ["'']| \()'
    - '\bSQL0(?:18[01]|20[46]|302|40[4678]|413|420|433|53[0-2]|545|80[23]|811)N\b|SQLCODE\W{1,2}-(?:18[01]|20[46]|302|40[4678]|420|433|53[0-2]|80[23]|811)\b'
    - '\b(?:Msg|Error:) (?:2[024][078]|23[245]|24[1-58]|29[58]|51[0257]|53[57]|54[47]|26[02][178]|48[136]\d|81[1356][2459]|94\d\d|136\d\d|138\d\d), (?:Level|Severity)'
    - '(?:HTTP\S{0,4}|status|response)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}(?:416|422)\b'
  label: Bad or missing input
  examples:
    - 'SQLSTATE: 22018 the text is not a valid value of the target type'
    - 'pymysql.err.DataError: (1406, "the value does not fit column note")'
    - 'Msg 9420, Level 16, State 1: XML parsing: illegal xml character'

- id: codes-config
  class: config
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:F0\w{3}|IM0\d\d|3D000|58P01|25006|55P02|0AKUC|22022|42(?:616|K02|K06|K0I|P08)|461(?:03|10)|56038|HY024|HY092|01S00)\b'
    - 'Error\)?:? \(?(?:1049|1071|1115|1148|1153|1193|123[1268]|1251|1267|1273|1286|1290|1418|1524|2026|2059|2061|3948)(?:, ["'']| \()'
    - '\b(?:Msg|Error:) (?:446|468|911|2812|3169|3906|720[12]|730[23]|7411|7415|15281|405(?:08|1[4-7])|465\d\d), (?:Level|Severity)'
    - '(?:HTTP\S{0,4}|status|response)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}(?:30[178]|40[56]|41[05]|426|50[15])\b'
    - '(?:Errno|errcode|os error)\W{1,3}(?:8|18|38|40|48|9[3-9])\b|WinError (?:126|127|193|1004[89])\b'
    - '\bSIG(?:ILL|SYS)\b|Illegal instruction|(?:exit|return)\w{0,2}[ _]?(?:with )?(?:code|status)\W{1,3}(?:78|132|-1073741515|3221225781)\b'
    - '\bSQL(?:0805|1013|1598|30061)N\b'
  label: Wrong setting or missing dependency
  examples:
    - 'pyodbc.InterfaceError: (''IM004'', ''the driver could not allocate its environment handle'')'
    - 'ERROR 1231 (42000): the variable cannot take that value'
    - 'worker failed: Illegal instruction (core dumped)'

- id: codes-program
  class: code
  fallback: true
  match:
    - '(?:SQL ?STATE\W{1,5}|ERROR \d{4} \(|Error\)?:? \('')(?:42(?!50|703|P01|S02|S22|K0[236I]|KD9|825|711|616|P08|000)\w{3}|0[7A](?!KUC)\w{3}|2[46BF]\w{3}|25(?!006|P02)\w{3}|3[489]\w{3}|22023|P000[0-4]|HY0(?:04|09|10|90)|HY10[45])\b'
    - 'Error\)?:? \(?(?:105[0256]|106[0146]|1093|111[01]|1140|1149|1215|122[12]|1235|124[18]|130[45]|1318|1442|158[23]|2014)(?:, ["'']| \()'
    - '\b(?:Msg|Error:) (?:1\d\d|20[159]|266|3902|3903|40[23]|41\d\d|2714|812\d|814[45]|86[28]4|10[3-4]\d{3}), (?:Level|Severity)'
    - '\bSQL0(?:104|117|119|199|203|440|601)N\b|SQLCODE\W{1,2}-(?:104|117|119|199|203|440|601)\b'
    - '\bSIG(?:SEGV|ABRT|FPE|BUS)\b|by signal (?:6|8|11)\b|(?:exit|return)\w{0,2}[ _]?(?:with )?(?:code|status)\W{1,3}(?:13[46]|-6|-1073741819|3221225477)\b'
  label: A bug in the program
  examples:
    - 'SQLSTATE: 42803 the select list has a column that is neither grouped nor summed'
    - 'ERROR 1064 (42000): the statement does not parse'
    - 'worker failed: terminated by signal 11'

- id: codes-request
  class: config
  strength: hint
  fallback: true
  match: '(?:HTTP\S{0,4}|status|response)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}40[04]\b|\b40[04] (?:Client Error|Bad Request|Not Found)'
  label: The request was refused as wrong
  examples: 'requests.exceptions.HTTPError: 404 Client Error: Not Found for url'

- id: codes-server
  class: service_down
  strength: hint
  fallback: true
  match: '(?:HTTP\S{0,4}|status|response)(?:[ _]?(?:error|status|code)){0,2}\W{1,4}500\b|\b500\W{1,3}(?:Internal )?Server Error'
  label: The other side failed
  examples: 'requests.exceptions.HTTPError: 500 Server Error: Internal Server Error for url'
