"""A case's evidence as a PDF. The template escapes every value, so what people typed stays text."""

from datetime import UTC, datetime
from importlib import metadata
from importlib.resources import files
from pathlib import PureWindowsPath
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import jinja2
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
    QTextDocument,
)

from vehicle_gui.domain.plates import CONFIDENT
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.reports.heat import heat_scale, overlay
from vehicle_gui.reports.offscreen import ensure_application
from vehicle_gui.services import sightings
from vehicle_gui.services.evidence import Evidence, Stop, compare_pair
from vehicle_gui.services.sentences import score_sentence, sentences
from vehicle_gui.services.site import Site
from vehicle_gui.services.versions import active_verifier
from vehicle_gui.vision.images import decode

# In points.
_MARGIN, _FOOTER, _COLUMN = 42, 18, 244
_WIDEST_FRAME = 1920  # pixels; the ZIP has the originals
_TIME_SOURCES = {
    "sidecar": "camera's sidecar",
    "name": "file name",
    "exif": "EXIF data",
    "file": "file's date",
}


class _Picture(NamedTuple):
    name: str
    width: int
    height: int


class _Document(QTextDocument):
    def __init__(self) -> None:
        super().__init__()
        self._pictures = 0

    def picture(self, image: QImage, width: int, height: int) -> _Picture | None:
        """Adds the image with all its pixels, to be shown as large as fits in the box."""
        if image.isNull():
            return None
        self._pictures += 1
        name = f"picture-{self._pictures}"
        self.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        size = image.size().scaled(width, height, Qt.AspectRatioMode.KeepAspectRatio)
        return _Picture(name, size.width(), size.height())


def case_pdf(site: Site, evidence: Evidence) -> bytes:
    ensure_application()
    document, buffer = _Document(), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(72)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*[_MARGIN] * 4), QPageLayout.Unit.Point)
    writer.setTitle(f"Evidence report, case {evidence.case.id}")
    writer.setCreator("vehicle-gui")
    font = QFont()
    font.setPixelSize(9)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # or a search of the PDF for "fi" finds nothing
    document.setDefaultFont(font)
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    source = (files("vehicle_gui.resources") / "reports" / "case.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    document.setHtml(template.render(_values(site, evidence, document)))
    _print(document, writer, f"Case {evidence.case.id}, {evidence.case.plate}")
    return bytes(buffer.data().data())


def _print(document: QTextDocument, writer: QPdfWriter, footer: str) -> None:
    page = QRectF(0, 0, writer.width(), writer.height() - _FOOTER)
    document.setPageSize(QSizeF(page.size()))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number in range(document.pageCount()):
            if number:
                writer.newPage()
            painter.save()
            painter.translate(0, -number * page.height())
            document.drawContents(painter, page.translated(0, number * page.height()))
            painter.restore()
            line = QRectF(0, page.height() + 6, page.width(), _FOOTER)
            painter.setFont(document.defaultFont())
            painter.setPen(QColor("#596575"))
            painter.drawText(line, Qt.AlignmentFlag.AlignLeft, footer)
            painter.drawText(
                line, Qt.AlignmentFlag.AlignRight, f"Page {number + 1} of {document.pageCount()}"
            )


def _values(site: Site, evidence: Evidence, document: _Document) -> dict[str, Any]:
    jpegs = sightings.face_jpegs(site, [stop.sighting.id for stop in evidence.timeline])
    faces = {sighting_id: QImage.fromData(jpeg) for sighting_id, jpeg in jpegs.items()}
    heat, active = compare_pair(site, evidence.pair), active_verifier(site)

    def side(stop: Stop) -> dict[str, Any]:
        sighting, face, read = stop.sighting, faces[stop.sighting.id], stop.sighting.read
        return {
            "stop": stop,
            "frame": document.picture(_frame(site, sighting), _COLUMN, 180),
            "plate": document.picture(
                QImage.fromData(sightings.plate_jpeg(site, sighting.id) or b""), 170, 48
            ),
            "characters": read
            and [(c, sure < CONFIDENT) for c, sure in zip(read.text, read.confidences, strict=True)],
            "face": document.picture(face, _COLUMN // 2 - 2, 120),
            "heat": heat and document.picture(overlay(face, heat.heat, 0.7), _COLUMN // 2 - 2, 120),
        }

    def local(sighting: Sighting) -> str:
        time = sighting.time.astimezone(ZoneInfo(evidence.cameras[sighting.camera_id].time_zone))
        return time.isoformat(" ", "seconds").replace("+", " +")

    return {
        "evidence": evidence,
        "case": evidence.case,
        "sentences": sentences(evidence) + ([score_sentence(heat)] if heat else []),
        "active": active,
        "operator": site.operator,
        "release": metadata.version("vehicle-gui"),
        "now": _utc(datetime.now(UTC)),
        "sides": [side(stop) for stop in evidence.pair],
        "scale": heat and document.picture(heat_scale(), 128, 6),
        "timeline": [(stop, document.picture(faces[stop.sighting.id], 64, 40)) for stop in evidence.timeline],
        "sources": _TIME_SOURCES,
        "local": local,
        "utc": _utc,
        "file_name": lambda sighting: PureWindowsPath(sighting.file).name,  # splits at either kind of slash
    }


def _utc(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} UTC"


def _frame(site: Site, sighting: Sighting) -> QImage:
    """With a box around the vehicle, since a frame may show several."""
    if not (data := sightings.frame_bytes(site, sighting.id)):
        return QImage()
    pixels = decode(data)
    height, width = pixels.shape[:2]
    image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_BGR888)
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setPen(QPen(QColor("#56b4e9"), max(2, width / 300)))
        painter.drawRect(QRectF(*sighting.detection.box))
    return image.scaledToWidth(min(width, _WIDEST_FRAME), Qt.TransformationMode.SmoothTransformation)
