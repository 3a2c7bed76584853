"""Manifests of earlier releases, read as this release's. The files on disk stay as they are."""

from typing import Any

#: Version 1 did not say what a bundle serves, since its architecture settled that.
_SERVED_IN_VERSION_1 = {"styleeq_slot": ["counts", "siblings", "compose"]}
#: These weighed added words of emphasis, and shifts of person and tense, which no engine makes.
_SETTINGS_OF_VERSION_1_ONLY = ("emphasis_cost", "shift_misfit_weight", "shift_merit_needed")


def migrated(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["format_version"] == 1:
        requests = _SERVED_IN_VERSION_1.get(str(manifest.get("architecture")), [])
        manifest = manifest | {"format_version": 2, "modes": ["faithful", "free"], "requests": requests}
        if isinstance(settings := manifest.get("settings"), dict):
            manifest["settings"] = {
                name: value for name, value in settings.items() if name not in _SETTINGS_OF_VERSION_1_ONLY
            }
    return manifest
