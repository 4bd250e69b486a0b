"""A work folder, for reading: a file that a user swapped is obeyed, one that has gone stale is refused."""

import os
import shlex
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from wne_core.errors import WneError
from wne_core.formats.boundary import read_boundary
from wne_core.formats.manifest import Record, file_hash, read_manifest
from wne_core.formats.settings import normaliser_from, read_settings
from wne_core.formats.text import read_text
from wne_core.formats.vectors import read_vectors
from wne_core.formats.vocab import read_vocab
from wne_core.normaliser import Normaliser
from wne_core.roles import ROLES


class Folder:
    """``files`` maps roles to paths that stand in for the folder's own files."""

    def __init__(self, workdir: Path, files: Mapping[str, Path] | None = None) -> None:
        self.workdir, self.files = workdir, dict(files or {})
        self.records = read_manifest(workdir)
        self.inputs: dict[str, list[str]] = {}
        self._hashes: dict[Path, str] = {}

    def path(self, role: str) -> Path:
        return self.files.get(role) or self.workdir / ROLES[role][0]

    def has(self, role: str) -> bool:
        """Whether the file is there, or was asked for by name."""
        return role in self.files or self.path(role).exists()

    def input(self, role: str) -> Path:
        """The path of a file to read, once it is known to exist and to be up to date."""
        path = self.path(role)
        if not path.exists():
            raise WneError(f"{path}: not found; run {self._command(ROLES[role][1])} first")
        if path.is_dir() != (role == "model"):
            raise WneError(f"{path}: not a {'folder' if role == 'model' else 'file'}; correct --{role}")
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            self._check(file, {file})
            if file.is_file() and (file == path or self.key(file) in self.records):
                self.inputs[role if file == path else f"{role}/{file.name}"] = [self.key(file), self.hash(file)]
        return path

    def text(self) -> np.ndarray:
        path = self.input("text")
        return read_text(path, trusted=bool(self.own_record(path)))

    def boundary(self, text: np.ndarray) -> np.ndarray:
        return read_boundary(self.input("boundary"), text)

    def vocab(self) -> pl.DataFrame:
        return read_vocab(self.input("vocab"), self.normaliser_for("vocab"))

    def vectors(self) -> tuple[pl.DataFrame, np.ndarray]:
        """The table of row labels, and the matrix."""
        path, labels = self.input("vectors"), read_vocab(self.input("labels"), self.normaliser_for("labels"))
        return labels, read_vectors(path, len(labels), trusted=bool(self.own_record(path)))

    @cached_property
    def normaliser(self) -> Normaliser:
        """How the corpus was normalised."""
        text = self.path("text")
        records = self.records if self.key(text) in self.records else read_manifest(text.parent)
        record = records.get(self.key(text)) or records.get(text.name)
        if record:
            return normaliser_from(record.options, self.workdir / "manifest.json")
        settings = self.path("model") / "settings.tsv"
        return normaliser_from(read_settings(settings), settings) if settings.exists() else Normaliser()

    def normaliser_for(self, role: str) -> Normaliser | None:
        """What to apply to the words of a table: nothing, if it stands as wne wrote it."""
        return None if self.own_record(self.path(role)) else self.normaliser

    def own_record(self, path: Path) -> Record | None:
        """The record of a file that still is as wne wrote it."""
        record = self.records.get(self.key(path))
        return record if record and record.hash == self.hash(path) else None

    def key(self, path: Path) -> str:
        """A file's name in the manifest: relative inside the folder, so that the folder can move."""
        full, folder = Path(os.path.abspath(path)), os.path.abspath(self.workdir)
        return str(full.relative_to(folder) if full.is_relative_to(folder) else full)

    def hash(self, path: Path) -> str:
        if path not in self._hashes:
            self._hashes[path] = file_hash(path, self.records.get(self.key(path)))
        return self._hashes[path]

    def _check(self, path: Path, seen: set[Path]) -> None:
        record = self.records.get(self.key(path))
        if record is None:
            return
        rerun = self._command(record.command)
        if record.hash != self.hash(path):
            if record.replaces == self.hash(path):
                raise WneError(f"{path}: {record.command} was interrupted while it replaced this file; run {rerun}")
            return
        for role, (name, digest) in record.inputs.items():
            # A file may stand in for its own source, as discover's output does for the vocabulary.
            in_use = role in ROLES and role in self.files | self.inputs and self.path(role) != path
            source = self.path(role) if in_use else self.workdir / name
            if not source.is_file():
                continue
            if self.hash(source) != digest:
                raise WneError(f"{path}: out of date, as {source} is not what it was made from; run {rerun}")
            if source not in seen:
                seen.add(source)
                self._check(source, seen)

    def _command(self, name: str) -> str:
        return f"'wne {name} {'CORPUS ' if name == 'count' else ''}-w {shlex.quote(str(self.workdir))}'"
