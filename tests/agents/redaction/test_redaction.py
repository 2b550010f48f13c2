"""The made-up secrets are built in pieces, so that secret scanners pass over this file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.redaction.masking import redact
from tests.support.fuzzing import fuzzed

MASK = "[REDACTED]"
PASSWORD = "Tr0ub" + "4dor!x"
OPAQUE = "q7Zk" + "P2mX9vLw4Rt8" * 3
KEY_LINE = "MIIE" + "vQIBADANBgkqhkiG9w0B" * 3
BEGIN = "-----BEGIN RSA " + "PRIVATE KEY-----"
END = "-----END RSA " + "PRIVATE KEY-----"

PASSWORD_PLACES = [
    "jdbc:postgresql://db-01:5432/sales?user=etl&password=§&ssl=true",
    "jdbc:sqlserver://db-01;user=etl;password=§;encrypt=true",
    "Driver={ODBC 18};Uid=etl;Pwd=§;Connection Timeout=30",
    "postgresql://etl:§@db-01.example.com:5432/sales",
    "redis://:§@cache:6379/0",
    "jdbc:oracle:thin:etl/§@//ora-01:1521/SALES",
    "sqlplus -s etl/§@SALES @load.sql",
    "sqlplus etl/§ as sysdba",
    "could not log in as etl/§@sales",
    "export PGPASSWORD=§ && psql",
    "DB_PASSWORD_PROD=§",
    "-Djavax.net.ssl.trustStorePassword=§ -Xmx2g",
    "ssl.key.password = §",
    "Config{user=etl, password=§}",
    "(spark.hadoop.fs.s3a.secret.key,§)",
    'spark.conf.set("fs.s3a.secret.key", "§")',
    '{"user": "etl", "password": "§", "port": 5432}',
    r'{"body": "{\"password\":\"§\",\"port\":5432}"}',
    r"{\\\"client_secret\\\": \\\"§\\\"}",
    "{'api_key': '§'}",
    '{"password": "§',
    "db:\n  password: §\n  port: 5432",
    "db:\r\n  password: |\r\n    §\r\n  port: 5432",
    "- name: DB_PASSWORD\n  value: §",
    '{"name": "DB_PASSWORD", "value": "§"}',
    "<password>§</password>",
    '<Resource username="etl" password="§"/>',
    '<property name="password" value="§"/>',
    "<name>javax.jdo.option.ConnectionPassword</name>\n  <value>§</value>",
    'PlainLoginModule required username="etl" password="§";',
    "sqoop import --username etl --password § --table orders",
    "['sqoop', '--password', '§', '--table']",
    "keytool -list -storepass § -keystore a.jks",
    "mysql -h db-01 -u etl -p§ sales",
    "beeline -u 'jdbc:hive2://hs2:10000/;ssl=true' -n etl -p § -e 'select 1'",
    "sshpass -p § ssh cdp-01",
    "ldapsearch -x -D cn=etl -w § -b dc=corp",
    "curl -s -u admin:§ https://cm:7183/api",
    "ALTER USER etl IDENTIFIED BY §;",
    'create user etl identified by "§"',
    "CREATE ROLE etl WITH LOGIN PASSWORD '§';",
    "Hi, the password is § and it still fails",
    "the password for svc_etl is §",
    "Password was changed to § last night",
    "machine db-01 login etl password §",
    "\x1b[36mpassword\x1b[0m=§ \x1b[36muser\x1b[0m=etl",
    r'{"log":"\u001b[36mpassword\u001b[0m=§ user=etl"}',
    "pass\u200bword=§",
    r"password\u003d§",
    "{&quot;password&quot;:&quot;§&quot;}",
    "*Password:* §",
    "**Password**: `§`",
    "<b>Password:</b> §",
    "Password:\n§\nHost: db-01",
    "password - §",
    "ALTER USER etl IDENTIFIED BY\n  §;",
    "CREATE USER etl IDENTIFIED WITH mysql_native_password AS '§'",
    "SET PASSWORD FOR 'etl'@'%' = '§'",
    "az login --service-principal -u etl -p § --tenant corp",
    "mongosh -u etl -p § sales",
    "bcp orders in orders.csv -U etl -P §",
    "echo '§' | kinit etl",
    "get(url, auth=('etl', '§'))",
    'HTTPBasicAuth("etl", "§")',
    "db-01.example.com:5432:sales:etl:§",
    "$ cat ~/.pgpass\r\n*:*:*:etl:§\r\n$ psql",
    "+ echo '10.0.0.7:6432:*:etl:§' > /home/etl/.pgpass",
]
OPAQUE_PLACES = [
    "aws_secret_access_key = §",
    "AccountName=lake;AccountKey=§;EndpointSuffix=core.windows.net",
    "fs.azure.account.key.lake.dfs.core.windows.net=§",
    "https://lake.blob.core.windows.net/raw?sv=2022-11-02&sig=§&se=2026-01-01",
    "https://b.s3.amazonaws.com/k?X-Amz-Expires=60&X-Amz-Signature=§",
    "https://b.s3.amazonaws.com/k?X-Amz-Security-Token=§&X-Amz-Expires=60",
    "next=%2Fapi%3Faccess_token%3D§%26page%3D2",
    "https://hooks.slack.com/services/§",
    "https://corp.webhook.office.com/webhookb2/§",
    "https://chat.googleapis.com/v1/spaces/A/messages?key=§&token=§",
    "Authorization: Basic §\r\nHost: cm",
    "{'Authorization': 'Bearer §'}",
    "Proxy-Authorization: §",
    "X-Vault-Token: §",
    "x-api-key: §",
    "Invalid token: §",
    "[('Authorization', 'Basic §')]",
    "AIRFLOW__CORE__FERNET_KEY=§",
    "COPY orders FROM 's3://b/k' SECRET_ACCESS_KEY '§'",
    "git clone https://§@git.example.com/etl.git",
    '{"auths": {"registry": {"auth": "§"}}}',
]
SELF_EVIDENT = [
    "eyJ" + "hbGciOiJIUzI1NiJ9.eyJ" + "zdWIiOiJldGwifQ." + OPAQUE,
    "AKIA" + "Q7ZKP2MX9VLW4RT8",
    "AIza" + OPAQUE[:35],
    "ya29." + OPAQUE,
    "abc8Q" + "~" + OPAQUE[:34],
    "dapi" + "0123456789abcdef" * 2,
    "xoxb" + "-1234567890-" + OPAQUE,
    "xapp" + "-1-A0123-" + OPAQUE,
    "ghp" + "_" + OPAQUE,
    "github" + "_pat_" + OPAQUE,
    "hvs" + "." + OPAQUE,
    "sk-" + "ant-api03-" + OPAQUE,
    "first.last+ops@example.com",
    "someone%40example.com",
    "hf" + "_" + OPAQUE[:34],
    "someone@mail.example.co.uk",
    "4111" + "1111" * 3,
    "5555 5555 " + "5555 4444",
    "3782-822463-" + "10005",
]
SECRETS = [
    *((place, PASSWORD) for place in PASSWORD_PLACES),
    *((place, OPAQUE) for place in OPAQUE_PLACES),
    *(("rejected (§) for §.", secret) for secret in SELF_EVIDENT if not secret.startswith("ya29")),
    ("rejected § twice", "ya29." + OPAQUE),
    ("mysql://etl:§@db-01/sales", "p@ss/w:rd#1"),
    ("password=§ user=etl", "a&b;c,d)e"),
    ("Pwd=§;Uid=etl", "{a;b=c}"),
    ('{"password": "§"}', r"two \" words"),
    (r"{\"password\": \"§\"}", r"two \\\" words"),
    ("PASSWORD '§'", "it''s"),
    ("password: §", "swordfish"),
    ("  passphrase: §\n", "correct horse battery staple"),
    ("the password is §", "swordfish"),
    ("Cookie: §\nHost: cm", f"session={OPAQUE}; theme=dark"),
    (f"key:\n{BEGIN}§{END}\nnext", f"\n{KEY_LINE}\n{KEY_LINE}\nAb==\n"),
    (f'"pem": "{BEGIN}§{END}"', rf"\n{KEY_LINE}\nAb==\n"),
    (f"{BEGIN}§\nERROR could not load it", f"\n{KEY_LINE}\n{KEY_LINE[:30]}"),
    (f"{BEGIN}§", rf"\n{KEY_LINE}\nMIIE"),
    (f"§{END}", f"{KEY_LINE[:30]}\n{KEY_LINE}\nAb==\n"),
    ("[2026-01-05 03:09:41] INFO - §", KEY_LINE),
    ("[2026-01-05 03:09:41] INFO - §", KEY_LINE[:26] + "=="),
    (r'{"log":"§\n","stream":"stderr"}', KEY_LINE),
]
EVIDENCE = [
    "Login failure for hive/cdp-01.example.com@EXAMPLE.COM from keytab /etc/security/keytabs/hive.keytab",
    "etl@EXAMPLE.COM, etl/cdp-01@CORP.EXAMPLE.COM, HTTP/_HOST@REALM and hive/host@REALM",
    'required useKeyTab=true storeKey=true keyTab="/etc/etl.keytab" principal="etl@example.com";',
    "[root@cdp-01 ~]# ssh etl@edge.example.com",
    "etl@edge.example.com:~$ ping hdfs@cdp-worker-03.example.com",
    "spark://Worker@worker.example.com:7078 and spark://CoarseGrainedScheduler@10.0.0.4:41233",
    "abfss://raw@lake.dfs.core.windows.net/orders and wasbs://raw@lake.blob.core.windows.net",
    "etl@project.iam.gserviceaccount.com does not have storage.objects.get access",
    "org.apache.hadoop.ipc.Client@5a1b2c3d, user@1000.service, library/spark@sha256:0a1b",
    "http://rm:8088/cluster?user=etl@EXAMPLE.COM",
    "application_1445144423722_0020 container_e17_1445144423722_0020_01_000002 blk_-4111111111111111",
    "at 1445144423722 and 1445144423722004, run_id=4111111111111111, 4111111111111112",
    'FATAL: password authentication failed for user "etl"',
    "Access denied for user 'etl'@'10.0.0.4' (using password: YES)",
    "Failed password for invalid user test9 from 10.0.0.4 port 22 ssh2",
    "ORA-01017: invalid username/password; logon denied",
    "ORA-28001: the password has expired. The password is expired, or the password is not set",
    "token (HDFS_DELEGATION_TOKEN token 4711 for etl) is expired",
    "Invalid token: expired",
    "SecretManager$InvalidToken: appattempt_1445144423722_0020_000001 not found",
    "Failed to renew token: Kind: HDFS_DELEGATION_TOKEN, Service: 10.0.0.4:8020",
    "Unable to load credentials: java.io.IOException: timeout",
    "duplicate key=order_4711",
    "--password-file /user/etl/.pw PWD=/home/etl password.encryption=true",
    "GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/etl.json",
    "password=null, password=****, password=${DB_PASSWORD}, password= user=etl",
    "Done. PASS=12 WARN=0 ERROR=1",
    "cat: /etc/passwd: Permission denied",
    "the block identified by its id",
    "Authorization: failed for etl",
    "mysql -h db-01 -P3306 -p sales",
    "secret 'db-login-2' not found",
    "Password:\nORA-01017: invalid username",
    "wrong password - retrying",
    "echo $PASSWORD | kinit etl",
    "echo 'db-01:5432:sales:etl:$PGPASSWORD' > .pgpass",
    "db-01:5432:sales:etl:FATAL:  too many connections",
    "app.log:5432:ERROR:root:Timeout",
    "permission denied on arn:aws:s3:*:*:job:nightly",
    "\x1b[31mERROR\x1b[0m “orders” &amp; etl%40EXAMPLE.COM",
    "sha256 " + "0123456789abcdef" * 4,
]


@pytest.mark.parametrize(("place", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_masks_the_secret_and_nothing_else(place, secret):
    masked = redact(place.replace("§", secret))
    assert masked == place.replace("§", MASK)
    assert redact(masked) == masked


@pytest.mark.parametrize("line", EVIDENCE)
def test_leaves_ordinary_evidence_alone(line):
    assert redact(line) == line


def test_letters_that_change_length_with_case_do_not_shift_the_mask():
    assert redact(f"İİİ şifre password={PASSWORD} ß") == f"İİİ şifre password={MASK} ß"


FRAGMENTS = [
    "password",
    "token",
    "=",
    ": ",
    '"',
    "'",
    "\\",
    " ",
    "\n",
    "@",
    "/",
    "://",
    ":",
    "a.com",
    MASK,
    OPAQUE,
    "<",
    "\x1b[0m",
    "&quot;",
    "%40",
    "*",
]


@fuzzed
@given(st.lists(st.sampled_from([*FRAGMENTS, *SELF_EVIDENT]), max_size=14).map("".join))
def test_is_idempotent_and_keeps_line_breaks(text):
    masked = redact(text)
    assert redact(masked) == masked
    assert masked.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "\\",
        "4",
        "a.",
        "a@",
        "://a:",
        "*:",
        "eyJ",
        "password",
        'password="',
        "token>",
        "curl ",
        "mongosh ",
        "echo ",
        "&amp;",
        BEGIN,
        KEY_LINE[:20] + " ",
    ],
    ids=lambda unit: unit[:9],
)
def test_finds_a_secret_after_a_huge_hostile_line(unit):
    line = unit * (100_000 // len(unit))
    assert redact(f"{line}\n# private key </ password={PASSWORD}").endswith(f"password={MASK}")
