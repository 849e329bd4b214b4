"""Adds to an installed copy the licences of all that it carries from conda environments.

usage: licences.py PREFIX ENVIRONMENT...
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

Package = dict[str, Any]

# These leave no file of their own: they are compiled into the programs.
COMPILED_IN = {"cli11", "nlohmann_json", "tomlplusplus", "xxhash"}

# Packages that lack their licence's text, and the package and file that have the same one.
GPL_3 = ("ld_impl", "COPYING3")
TEXT_ELSEWHERE = {"libfreetype6": ("freetype", "*"), "libgcc": GPL_3, "libstdcxx": GPL_3}
PUBLIC_DOMAIN = {"libsqlite"}


def read_packages(environments: list[Path]) -> list[Package]:
    return [
        json.loads(record.read_text(encoding="utf-8")) | {"environment": environment}
        for environment in environments
        for record in sorted(environment.glob("conda-meta/*.json"))
    ]


def carried_packages(prefix: Path, packages: list[Package]) -> list[Package]:
    owners = {Path(file).name: package for package in packages[::-1] for file in package["files"]}
    names = set(COMPILED_IN)
    for file in [*prefix.glob("lib/mrscope/*/*"), *prefix.glob("share/mrscope/fonts/*")]:
        if file.is_file():
            if file.name not in owners:
                sys.exit(f"No package has {file.name}, so its licence is not known.")
            names.add(owners[file.name]["name"])
    by_name = {package["name"]: package for package in packages[::-1]}
    return [by_name[name] for name in sorted(names)]


def info_folder(package: Package) -> Path:
    folder = Path(package["extracted_package_dir"], "info")
    if not folder.is_dir():
        sys.exit(
            f"The licence of {package['name']} has been cleaned from conda's package cache. "
            f"Delete {package['environment']}, and run this again."
        )
    return folder


def licence_texts(package: Package, packages: list[Package]) -> list[Path]:
    texts = list(info_folder(package).glob("licenses/*"))
    if package["name"] in TEXT_ELSEWHERE:
        name, pattern = TEXT_ELSEWHERE[package["name"]]
        other = next(other for other in packages if other["name"].startswith(name))
        texts += info_folder(other).glob(f"licenses/{pattern}")
    if not texts and package["name"] not in PUBLIC_DOMAIN:
        sys.exit(f"{package['name']} has no licence text. Say in {__file__} where there is one.")
    exceptions = [file for file in package["files"] if file.startswith("share/licenses/")]
    return texts + [package["environment"] / file for file in exceptions]


def main(prefix: Path, environments: list[Path]) -> None:
    packages = read_packages(environments)
    licences = prefix / "share/doc/mrscope/licences"
    index = [
        "# What this copy carries\n",
        "Each is conda-forge's build, and the folder of its name has its licence.\n",
        "| Package | Version | Licence | Source |\n|---|---|---|---|",
    ]
    for package in carried_packages(prefix, packages):
        folder = licences / package["name"]
        for text in licence_texts(package, packages):
            folder.mkdir(parents=True, exist_ok=True)
            if text.is_dir():
                shutil.copytree(text, folder / text.name, dirs_exist_ok=True)
            else:
                shutil.copy(text, folder)
        about = json.loads((info_folder(package) / "about.json").read_text(encoding="utf-8"))
        home = about.get("home") or about.get("homepage", "")
        index.append(
            f"| {package['name']} | {package['version']} | {package['license']} | {home} |"
        )
    (licences / "README.md").write_text("\n".join(index) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
