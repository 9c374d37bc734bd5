"""Small PDF and Word files for tests."""

import io
import subprocess
import zipfile
import zlib
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "build/env/bin"
FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier", "hebrew": "Helvetica"}
# In the font "hebrew", the codes of a to z stand for Hebrew letters; in "plain", 1 is "ﬁ".
TO_HEBREW = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <61> <7a> <05d0> "
TO_HEBREW += b"endbfrange"
ENCODING = "<< /BaseEncoding /WinAnsiEncoding /Differences [1 /fi] >>"


def text(x, y, words, size=10, font="plain"):
    """`y` counts from the top of a page of 600 by 800 points."""
    code = words.replace("ﬁ", "\1").encode("cp1252").hex()
    return f"BT /{font} {size} Tf {x} {800 - y} Td <{code}> Tj ET\n"


def lines(x, y, rows, **style):
    return "".join(text(x, y + 12 * n, row, **style) for n, row in enumerate(rows))


def table(y, lefts, rows, pitch=16):
    return "".join(
        text(x, y + pitch * n, cell)
        for n, row in enumerate(rows)
        for x, cell in zip(lefts, row, strict=True)
    )


def scanned(page, *options):
    """The page as a picture, which `pdf` takes in its place."""
    command = [PROGRAMS / "pdftoppm", "-gray", "-r", "150", *options, "-"]
    return subprocess.run(command, input=pdf(page), capture_output=True, check=True).stdout


def pdf(*pages, title=None, page_keys="", trailer=""):
    objects: list[bytes] = [b"<< /Type /Catalog /Pages 2 0 R >>", b""]

    def add(keys, stream=None):
        if stream is None:
            objects.append(f"<< {keys} >>".encode())
        else:
            head = f"<< {keys} /Length {len(stream)} >>".encode()
            objects.append(head + b"\nstream\n" + stream + b"\nendstream")
        return f"{len(objects)} 0 R"

    fonts = ""
    for name, base in FONTS.items():
        more = f"/ToUnicode {add('', TO_HEBREW)}" if name == "hebrew" else ""
        font = add(f"/Type /Font /Subtype /Type1 /BaseFont /{base} /Encoding {ENCODING} {more}")
        fonts += f"/{name} {font} "
    kids = []
    for page in pages:
        resources, content = f"/Font << {fonts} >>", page
        if isinstance(page, bytes):
            _, size, _, pixels = page.split(b"\n", 3)
            width, height = size.decode().split()
            keys = f"/Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceGray"
            image = add(f"{keys} /BitsPerComponent 8 /Filter /FlateDecode", zlib.compress(pixels))
            resources, content = f"/XObject << /scan {image} >>", "600 0 0 800 0 0 cm /scan Do"
        keys = f"/Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] {page_keys}"
        kids.append(
            add(f"{keys} /Resources << {resources} >> /Contents {add('', content.encode())}")
        )
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>".encode()
    if title:
        trailer += f" /Info {add(f'/Title ({title})')}"
    file, places = bytearray(b"%PDF-1.4\n"), ""
    for number, body in enumerate(objects, 1):
        places += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n".encode() + body + b"\nendobj\n"
    size = len(objects) + 1
    end = f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n"
    end += f"<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(file)}\n%%EOF\n"
    return bytes(file) + end.encode()


def docx(sentence, raised=""):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    up = f'<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>{raised}</w:t></w:r>'
    body = f"<w:body><w:p><w:r><w:t>{sentence}</w:t></w:r>{up}</w:p></w:body>"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        main = '<Relationship Id="1" Type="x/officeDocument" Target="word/document.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        document = f'<w:document xmlns:w="{namespace}">{body}</w:document>'
        archive.writestr("word/document.xml", document)
    return file.getvalue()
