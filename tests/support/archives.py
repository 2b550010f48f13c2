"""Archives in memory."""

import io
import tarfile
import zipfile

from xopen import zstd

FORMS = ("zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst")


def packed(files, form):
    """`files` maps a name, or a tar's own description of a member, to its bytes."""
    if form == "tar.zst":
        return zstd.compress(packed(files, "tar"))
    saved = io.BytesIO()
    if form == "zip":
        with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, data in files.items():
                zipped.writestr(name, data)
    else:
        with tarfile.open(fileobj=saved, mode="w:" + form[4:]) as tar:
            for name, data in files.items():
                member = tarfile.TarInfo(name) if isinstance(name, str) else name
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))
    return saved.getvalue()
