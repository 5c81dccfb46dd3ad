"""Writes a case's evidence: a PDF, or a ZIP that adds the original frames."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

from PIL import Image

from vehicle_gui.domain.errors import UserError
from vehicle_gui.reports.case_pdf import case_pdf
from vehicle_gui.services import sightings
from vehicle_gui.services.evidence import Evidence, case_evidence, save_report
from vehicle_gui.services.site import Site


def write_report(site: Site, case_id: int, path: Path) -> None:
    """The name's ending chooses the kind."""
    kind = path.suffix.lower()
    if kind not in (".pdf", ".zip"):
        raise UserError(f"A report's name ends in .pdf or .zip, and {path.name} does not.")
    evidence = case_evidence(site, case_id)
    data = case_pdf(site, evidence)
    save_report(site, evidence.case, path, _bundle(site, evidence, data) if kind == ".zip" else data)


def _bundle(site: Site, evidence: Evidence, pdf: bytes) -> bytes:
    """Names inside are made from ids, since a camera's own names may not be legal where it is unpacked."""
    contents, listed = {"report.pdf": pdf}, []
    for stop in evidence.timeline:
        sighting, frame_name = stop.sighting, None
        if frame := sightings.frame_bytes(site, sighting.id):
            kind = (Image.open(io.BytesIO(frame)).format or "").lower()
            frame_name = f"frames/{sighting.id}.{'jpg' if kind in ('jpeg', 'mpo') else kind}"
            contents[frame_name] = frame
        for folder, read in ("faces", sightings.face_jpeg), ("plates", sightings.plate_jpeg):
            if crop := read(site, sighting.id):
                contents[f"{folder}/{sighting.id}.jpg"] = crop
        listed.append(
            {
                "sighting": sighting.id,
                "group": stop.name,
                "camera": sighting.camera,
                "time": sighting.time.isoformat(),
                "time_source": sighting.time_source,
                "plate": sighting.plate,
                "read": sighting.read and sighting.read.text,
                "camera_file": sighting.file,
                "frame": frame_name,  # None when it is no longer kept
                "sha256": sighting.frame_sha256,
            }
        )
    manifest = {"case": evidence.case.id, "plate": evidence.case.plate, "sightings": listed}
    contents["manifest.json"] = json.dumps(manifest, ensure_ascii=False, indent=2).encode(errors="replace")
    sums = (f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in contents.items())
    contents["SHA256SUMS"] = "".join(sums).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return buffer.getvalue()
