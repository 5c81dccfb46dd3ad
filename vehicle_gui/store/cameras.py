"""Cameras."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Row, select

from vehicle_gui.domain.cameras import Camera, VisionSettings
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.geometry import Box
from vehicle_gui.store.database import Connection
from vehicle_gui.store.tables.core import cameras


def all_cameras(c: Connection, removed: bool = False) -> list[Camera]:
    """By name. `removed` adds the cameras of which only the history is left."""
    found = [_camera(row) for row in c.execute(select(cameras))]
    return sorted((one for one in found if removed or not one.removed), key=lambda one: one.name.casefold())


def get(c: Connection, camera_id: int) -> Camera:
    row = c.execute(select(cameras).where(cameras.c.id == camera_id)).first()
    if row is None:
        raise UserError(f"There is no camera {camera_id}.")
    return _camera(row)


def add(c: Connection, camera: Camera) -> Camera:
    """Stores `camera` under a new id; its own is ignored."""
    _check_name(c, camera.name, None)
    new_id = c.execute(cameras.insert().values(_values(camera)).returning(cameras.c.id)).scalar_one()
    return replace(camera, id=new_id)


def update(c: Connection, camera: Camera) -> None:
    _check_name(c, camera.name, camera.id)
    c.execute(cameras.update().where(cameras.c.id == camera.id).values(_values(camera)))


def _check_name(c: Connection, name: str, own_id: int | None) -> None:
    other = c.execute(select(cameras).where(cameras.c.name == name)).first()
    if other and other.id != own_id:
        kind = "removed camera" if other.removed else "camera"
        raise UserError(f'There is already a {kind} named "{name}". Choose another name.')


def _values(camera: Camera) -> dict[str, Any]:
    latitude, longitude = camera.position or (None, None)
    return {
        "name": camera.name,
        "folder": camera.folder,
        "time_zone": camera.time_zone,
        "latitude": latitude,
        "longitude": longitude,
        "name_template": camera.name_template,
        "plate_formats": list(camera.vision.plate_formats),
        "ignore_zones": [list(zone) for zone in camera.vision.ignore_zones],
        "paused": camera.paused,
        "removed": camera.removed,
    }


def _camera(row: Row) -> Camera:
    return Camera(
        id=row.id,
        name=row.name,
        folder=row.folder,
        time_zone=row.time_zone,
        position=None if row.latitude is None else (row.latitude, row.longitude),
        name_template=row.name_template,
        vision=VisionSettings(tuple(row.plate_formats), tuple(Box(*zone) for zone in row.ignore_zones)),
        paused=row.paused,
        removed=row.removed,
    )
