"""What an item is. Relationship types do not tell a host from a disk or a region, and only its class does."""

import re

DYNAMIC_GROUP = "cmdb_ci_query_based_service"

_SERVICE = re.compile(rf"cmdb_ci_service(_(?!account)\w+)?|{DYNAMIC_GROUP}|service_offering")
_APPLICATIONS = ("cmdb_ci_business_app", "cmdb_ci_appl")
"""Sites that map no services record these instead."""
_CLUSTER_PARTS = {"node", "resource", "vip"}
_HOST = re.compile(r"cmdb_ci_(computer|((linux|unix|win|aix|solaris|hpux)_)?server|(vm|ec2|vmware)_instance)")
_PART = re.compile(
    r"file_system|disk|partition|storage_(device|volume|hba|port)|network_adapter|nic|ip_address|dns_(name|alias)"
    r"|memory_module|spkg|config_file|endpoint|certificate|os_(image|template)|hardware_type|compute_template"
)
_PLACE = re.compile(
    r"datacenter|region|zone|service_account|org|subscription|(google|gcp)_(project|folder)|resource_group"
    r"|security_group|subnet|network$|vpc|rack|computer_room|k(8|ubernete)s_namespace"
)
"""Each joins things that have nothing else to do with one another."""
_PART_OR_PLACE = re.compile(rf"_(?:{_PART.pattern}|{_PLACE.pattern})(?![a-z])")


def has_criticality(ci_class: str) -> bool:
    return bool(_SERVICE.fullmatch(ci_class))


def is_service(ci_class: str) -> bool:
    return has_criticality(ci_class) or ci_class in _APPLICATIONS


def is_cluster(ci_class: str) -> bool:
    words = set(ci_class.split("_"))
    return ci_class == DYNAMIC_GROUP or ("cluster" in words and not words & _CLUSTER_PARTS)


def is_host(ci_class: str) -> bool:
    return bool(_HOST.fullmatch(ci_class))


def is_part_or_place(ci_class: str) -> bool:
    return bool(_PART_OR_PLACE.search(ci_class))
