"""docker-compose.yml: what Compose makes of it, and what it lets each container do."""

import json
import os
import re
import subprocess

import pytest
import yaml

from bootstrap import tools
from precedent.environment.names import KNOWN
from stack import StackError, definition
from stack.definition import COMPOSE_FILE, ROOT

SERVICES = definition.written()
OURS = {name for name, entry in SERVICES.items() if "build" in entry}
SANDBOXED = {"examples", "gpu"}
PROFILE = json.loads(definition.seccomp_profile("examples").read_text())
ONLY_A_PASSWORD = {"POSTGRES_PASSWORD": "a $b#c/@:d"}
EVERY_VARIABLE = {name: f"value of {name}" for name in re.findall(r"\$\{(\w+)", COMPOSE_FILE.read_text())} | {
    "WEB_ADDRESS": "127.0.0.1:8080",
    "EXAMPLES_MEMORY": "8g",
    "GPU_MEMORY": "16g",
}


def compose_config(folder, env, *options):
    (folder / ".env").write_text("".join(f"{name}='{value}'\n" for name, value in env.items()))
    command = [*tools.command("docker-compose", ROOT), "--file", COMPOSE_FILE, "--env-file", folder / ".env", *options]
    outside = {name: value for name, value in os.environ.items() if name not in EVERY_VARIABLE}
    return subprocess.run([*command, "config", "--format", "json"], env=outside, capture_output=True, text=True)


@pytest.mark.compose
@pytest.mark.parametrize("env", [ONLY_A_PASSWORD, EVERY_VARIABLE], ids=["an old .env", "a full .env"])
@pytest.mark.parametrize("options", [[], ["--profile", "gpu"]], ids=["no gpu", "gpu"])
def test_compose_accepts_it_and_reads_it_as_the_stack_does(tmp_path, env, options):
    done = compose_config(tmp_path, env, *options)
    assert (done.returncode, done.stderr) == (0, "")
    # Its output is a Compose file again, with each dollar doubled.
    resolved = json.loads(done.stdout.replace("$$", "$"))["services"]
    assert set(SERVICES) - set(resolved) == (set() if options else {"gpu"})
    for name, theirs in resolved.items():
        ours = definition.service(name, env)
        assert ours.command == theirs["command"]
        assert ours.environment == (definition.image_variables() if name in OURS else {}) | theirs["environment"]
        assert set(ours.needs) == set(theirs.get("depends_on", {}))
        assert (ours.health_check or [])[-1:] == theirs["healthcheck"].get("test", [])[-1:]


@pytest.mark.compose
@pytest.mark.parametrize("env", [{}, {"POSTGRES_PASSWORD": "", "REDIS_PASSWORD": "another"}])
def test_there_is_no_default_password(tmp_path, env):
    done = compose_config(tmp_path, env)
    assert done.returncode != 0 and "POSTGRES_PASSWORD" in done.stderr
    with pytest.raises(StackError, match="POSTGRES_PASSWORD"):
        definition.service("db", env)


def test_each_secret_reaches_only_those_that_need_it():
    environments = {name: definition.service(name, EVERY_VARIABLE).environment for name in SERVICES}
    holders = {
        secret: {name for name, variables in environments.items() if value in variables.values()}
        for secret, value in EVERY_VARIABLE.items()
        if re.search("PASSWORD|SECRET|TOKEN|SMTP", secret)
    }
    assert holders.pop("POSTGRES_PASSWORD") == OURS | {"db"}
    assert holders.pop("REDIS_PASSWORD") == OURS | {"redis"}
    assert holders.pop("PRECEDENT_GITHUB_TOKEN") == {"reviews"}
    assert holders == dict.fromkeys(holders, frozenset({"web"}))
    unset = definition.service("web", ONLY_A_PASSWORD).environment
    assert {unset[secret] for secret in holders} == {""}
    assert [name for name in SERVICES if "data" in definition.mounts(name).values()] == ["web"]


def test_every_setting_of_a_server_can_be_given_in_env():
    for_contributors = {"PRECEDENT_CACHE_DIR", "PRECEDENT_CONFIG_DIR", "PRECEDENT_SERVER", "PRECEDENT_TOKEN"}
    fixed = {"DATABASE_URL", "REDIS_URL", "PRECEDENT_DATA_DIR"}
    assert KNOWN - EVERY_VARIABLE.keys() == for_contributors | fixed
    assert not {name for name in EVERY_VARIABLE if name.startswith("PRECEDENT_")} - KNOWN


@pytest.mark.parametrize("name", SERVICES)
def test_a_container_has_no_more_rights_than_it_needs(name):
    entry = SERVICES[name]
    assert entry["user"] == {"db": "postgres", "redis": "redis"}.get(name, "10001")
    assert (entry["cap_drop"], entry["read_only"]) == (["ALL"], True)
    assert not entry.keys() & {"privileged", "cap_add", "devices", "network_mode", "pid", "ipc", "env_file"}
    assert not [volume for volume in definition.mounts(name).values() if volume and not volume.isalpha()]
    for_bubblewrap = {"seccomp=./docker/examples-seccomp.json", "apparmor=unconfined", "systempaths=unconfined"}
    assert set(entry["security_opt"]) == {"no-new-privileges=true"} | (for_bubblewrap if name in SANDBOXED else set())
    assert name not in SANDBOXED or entry.keys() >= {"mem_limit", "pids_limit"}
    assert entry["logging"]["options"].keys() == {"max-size", "max-file"}


def test_only_the_web_port_is_published_and_on_loopback():
    published = {name: entry["ports"] for name, entry in SERVICES.items() if "ports" in entry}
    assert [*published] == ["web"]
    assert [definition.interpolated(port, {}) for port in published["web"]] == ["127.0.0.1:8000:8000"]


def test_examples_reach_the_database_and_the_broker_and_nothing_that_leads_out():
    def on(networks):
        return {name for name, entry in SERVICES.items() if set(entry["networks"]) & set(networks)}

    networks = yaml.safe_load(COMPOSE_FILE.read_text())["networks"]
    leading_out = [name for name, options in networks.items() if not (options or {}).get("internal")]
    assert on(leading_out) == {"web", "reviews"}
    for name in SANDBOXED:
        assert on(SERVICES[name]["networks"]) == SANDBOXED | {"db", "redis"}


def test_all_wait_for_the_migration_and_are_watched():
    for name in OURS - {"migrate"}:
        assert SERVICES[name]["depends_on"]["migrate"] == {"condition": "service_completed_successfully"}
    for name in SERVICES:
        stays = name != "migrate"
        assert bool(definition.service(name, ONLY_A_PASSWORD).health_check) == stays
        assert SERVICES[name]["restart"] == ("unless-stopped" if stays else "no")


def test_the_released_volumes_stay_where_they_were():
    assert yaml.safe_load(COMPOSE_FILE.read_text())["name"] == "precedent"
    assert definition.mounts("db")["/var/lib/postgresql/data"] == "postgres"
    assert (definition.mounts("redis")["/data"], definition.mounts("web")["/data"]) == ("redis", "data")


def test_the_seccomp_profile_allows_only_what_it_names():
    allowed = {name for rule in PROFILE["syscalls"] if "args" not in rule for name in rule["names"]}
    assert PROFILE["defaultAction"] == "SCMP_ACT_ERRNO"
    assert not allowed & {"ptrace", "process_vm_readv", "bpf", "keyctl", "io_uring_setup", "userfaultfd", "socket"}
