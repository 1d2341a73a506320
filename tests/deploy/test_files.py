"""What the deployment files say."""

import os
import re
import subprocess
import tomllib

import kubernetes_validate
import pytest

from mag18_runtime.hosting import service_names
from tests.deploy.conftest import ROOT
from tests.deploy.containers import DOCKERFILE, IMAGE_ENVIRONMENT, from_compose, from_kubernetes

SECRETS = ("REDIS_PASSWORD", "MAG18_REDIS_URL", "MAG18_SIGNING_KEY", "MAG18_ADMIN_TOKEN")


def of_kind(manifests, *kinds):
    return [each for each in manifests if each["kind"] in kinds]


def test_new_secrets_are_private_and_never_replace_old_ones(secrets_file, secrets):
    before = secrets_file.read_text()
    again = subprocess.run([ROOT / "deploy" / "make-secrets"], cwd=secrets_file.parent, capture_output=True)
    assert again.returncode
    assert secrets_file.read_text() == before
    assert secrets_file.stat().st_mode & 0o777 == 0o600
    assert tuple(secrets) == SECRETS


def test_compose_has_no_default_for_any_secret(compose_config):
    with pytest.raises(ValueError, match="run deploy/make-secrets") as caught:
        compose_config(os.devnull)
    assert set(re.findall(r"required variable (\w+)", str(caught.value))) == set(SECRETS)


def test_compose_publishes_only_the_proxy_and_to_the_network_only_with_tls(compose_config, secrets_file):
    def published(config):
        ports = ((name, port) for name, service in config["services"].items() for port in service.get("ports", ()))
        return {(name, port.get("host_ip"), port["target"]) for name, port in ports}

    plain, tls = compose_config(secrets_file), compose_config(secrets_file, "deploy/compose-tls.yml")
    assert published(plain) == {("proxy", "127.0.0.1", 5018), ("proxy", "127.0.0.1", 8018)}
    assert published(tls) == {("proxy", None, 5018), ("proxy", None, 8018)}
    proxy = tls["services"]["proxy"]
    mounted = [volume["target"] for volume in proxy["volumes"]]
    assert proxy["environment"]["PROXY_CERTIFICATE"].rpartition("/")[0] in mounted


def test_every_manifest_fits_its_schema(manifests):
    for manifest in manifests:
        kubernetes_validate.validate(manifest, kubernetes_validate.utils.latest_version(), strict=True)


def test_every_pod_is_confined_probed_and_limited(manifests):
    for workload in of_kind(manifests, "Deployment", "StatefulSet"):
        pod = workload["spec"]["template"]["spec"]
        (container,) = pod["containers"]
        assert (pod["enableServiceLinks"], pod["securityContext"]["runAsNonRoot"]) == (False, True)
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert {"readinessProbe", "livenessProbe"} <= container.keys()
        assert container["resources"]["limits"].keys() == container["resources"]["requests"].keys() == {"cpu", "memory"}


def test_the_images_data_folder_is_a_volume_in_both_deployments(compose_config, secrets_file, manifests):
    folder, services = IMAGE_ENVIRONMENT["MAG18_DATA_DIR"], compose_config(secrets_file)["services"]
    pods = {each["metadata"]["name"]: each["spec"]["template"]["spec"] for each in of_kind(manifests, "Deployment")}
    for name in service_names():
        assert (folder, "volume") in [(each["target"], each["type"]) for each in services[name]["volumes"]]
        assert folder in [each["mountPath"] for each in pods[f"mag18-{name}"]["containers"][0]["volumeMounts"]]


def test_every_service_scales_and_every_deployment_has_a_disruption_budget(manifests):
    scaled = [each["spec"]["scaleTargetRef"]["name"] for each in of_kind(manifests, "HorizontalPodAutoscaler")]
    assert sorted(scaled) == [f"mag18-{name}" for name in service_names()]
    budgets = [each["spec"]["selector"] for each in of_kind(manifests, "PodDisruptionBudget")]
    assert all(each["spec"]["selector"] in budgets for each in of_kind(manifests, "Deployment"))


def test_kubernetes_holds_no_secret_and_publishes_only_the_proxy(manifests):
    assert not of_kind(manifests, "Secret")
    assert [each["metadata"]["name"] for each in of_kind(manifests, "Service") if "type" in each["spec"]] == ["proxy"]


def test_both_deployments_run_this_release_and_give_each_service_the_same_secrets(
    compose_config, secrets_file, secrets, manifests
):
    def summary(containers):
        return {each.role: (each.image, set(each.environment) & set(SECRETS)) for each in containers}

    compose = summary(from_compose(compose_config(secrets_file)))
    assert compose == summary(from_kubernetes(manifests, {"mag18": secrets, "mag18-tls": {}}))
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert {compose[name][0] for name in service_names()} == {f"mag18:{version}"}


def test_the_image_is_not_root_and_copies_only_what_the_build_context_holds():
    copied = {name for line in re.findall(r"^COPY ([^-].*) \S+$", DOCKERFILE, re.MULTILINE) for name in line.split()}
    assert copied == set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert all((ROOT / name).exists() for name in copied)
    assert re.search(r"^USER [1-9]\d*:", DOCKERFILE, re.MULTILINE)
