"""Plain text files, compressed or not, read in blocks of whole lines."""

import codecs
import io
import lzma
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wne_core.errors import WneError

BLOCK = 2**21
STDIN = Path("-")
# A strict decoder never yields a lone surrogate, so one can mark the place where it failed.
DAMAGE = "\udfff"
codecs.register_error("wne-mark", lambda error: (DAMAGE, error.end))  # type: ignore[attr-defined]


class Block(NamedTuple):
    """Lines that each end in a line feed, and the number of the first."""

    text: str
    line: int


def read_blocks(
    path: Path, encoding: str | None = None, *, size: int = BLOCK, allow_damage: bool = False, prompt: bool = False
) -> Iterator[Block]:
    """Read a file, or stdin for "-". A BOM, CRLF or CR and a missing last line end make no difference.

    ``encoding`` is None for a file that must be UTF-8 because its command has no ``--encoding``.
    With ``allow_damage``, bytes that cannot be decoded become ``DAMAGE`` instead of an error.
    With ``prompt``, lines from stdin are passed on as they come, and not gathered into blocks of ``size`` bytes.
    """
    remedy = "name its encoding with --encoding (gb18030, big5, cp932, cp949, utf-16, ...)"
    remedy = remedy if encoding else "save it as UTF-8"
    line = 1
    for text in _decoded(path, encoding or "utf-8", size, prompt and path == STDIN):
        if line == 1:
            text = text.removeprefix("\ufeff")
        if not allow_damage and DAMAGE in text:
            place = line + text.count("\n", 0, text.index(DAMAGE))
            skip = ", or pass damaged lines with --skip-bad-lines" if encoding else ""
            raise WneError(f"{path}: line {place} is not valid {encoding or 'utf-8'}; {remedy}{skip}")
        if "\0" in text and text.count("\0") > 2 + len(text) // 5:
            raise WneError(f"{path}: full of NUL bytes from line {line}, so probably UTF-16 or binary; {remedy}")
        yield Block(text if text.endswith("\n") else text + "\n", line)
        line += text.count("\n")


def _decoded(path: Path, encoding: str, size: int, prompt: bool) -> Iterator[str]:
    from xopen import xopen

    try:
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("wne-mark"), translate=True)
        with xopen(sys.stdin.buffer if path == STDIN else path, "rb", threads=0) as stream:
            read = stream.read1 if prompt else stream.read  # type: ignore[attr-defined]
            held: list[str] = []
            while data := read(size):
                lines, end, rest = decoder.decode(data).rpartition("\n")
                if end:
                    yield "".join([*held, lines, end])
                    held.clear()
                held.append(rest)
            if text := "".join([*held, decoder.decode(b"", final=True)]):
                yield text
    except LookupError:
        raise WneError(f"--encoding {encoding} is unknown; try utf-8, gb18030, big5, cp932, cp949 or utf-16") from None
    except UnicodeError as error:
        raise WneError(f"{path}: not {encoding} ({error}); name the right --encoding") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise WneError(f"{path}: {error.strerror}; give the path of a readable file") from None
    except _damage_errors() as error:
        raise WneError(f"{path}: damaged or cut short ({error}); get a whole copy") from None


def _damage_errors() -> tuple[type[Exception], ...]:
    """xopen passes on the error type of whichever decompressor it has loaded."""
    names = {"isal.isal_zlib": "error", "zlib_ng.zlib_ng": "error"}
    names |= {"backports.zstd": "ZstdError", "compression.zstd": "ZstdError"}
    loaded = (getattr(sys.modules[module], name) for module, name in names.items() if module in sys.modules)
    return (OSError, EOFError, lzma.LZMAError, zlib.error, *loaded)
