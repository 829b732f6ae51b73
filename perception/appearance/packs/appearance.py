"""The look that a stack of resource packs gives to blocks."""

import contextlib
import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from ....core.blocks import FULL_BOX
from ....core.content import Color
from ....core.errors import SightlogError
from ....core.geometry import SIDES
from ....world.blocks.colors import WORDS
from ....world.blocks.states import BlockState
from ....world.formats.upgrade import RENAMED
from ..biome_colors import biome_color
from ..block_models import Model, Quad, Texture, Tint, face
from ..builtin.appearance import INVISIBLE, BuiltinAppearance
from ..builtin.material_textures import missing, polished
from ..builtin.shapes import BELL, outline
from .blockstates import Choice, choices
from .pack import Pack, asset_path
from .quads import element_quads
from .schema import BlockStates, Element, ModelFile, Placement, Sprite, read_json
from .textures import FLUID_TEXTURES, Texels, largest_edge, read_image, shrunk
from .tints import tint_of

MAX_ANCESTORS = 64
MAX_STATE_QUADS = 1 << 15
MAX_WARNINGS = 20
MAX_IMAGE_EDGE = 256
"""A larger image of a mob or an item is thinned out."""
_OLD_NAMES = {new: old for old, new in RENAMED.items()}
# The game draws these with code of its own, so their models have no elements.
_DRAWN_BY_CODE = re.compile(
    r".*(chest|_bed|_sign|_banner|shulker_box|_skull|(?<!piston)_head|_statue)"
    r"|conduit|decorated_pot|end_portal|end_gateway|moving_piston"
)


class _Resolved(NamedTuple):
    """A model with all that it inherits."""

    elements: list[Element]
    variables: dict[str, str | Sprite]

    def texture_name(self, reference: str) -> str | None:
        """A face always names a variable, with or without its `#`."""
        value: str | Sprite | None = f"#{reference.removeprefix('#')}"
        for _ in range(MAX_ANCESTORS):
            if not (isinstance(value, str) and value.startswith("#")):
                return value.sprite if isinstance(value, Sprite) else value
            value = self.variables.get(value[1:])
        return None

    @property
    def is_textured(self) -> bool:
        sides = (side for element in self.elements for side in element.faces.values())
        return all(self.texture_name(side.texture) is not None for side in sides)


class PackAppearance:
    """Later packs win. A fault in a pack never raises: it is logged once and drawn as a magenta checkerboard."""

    def __init__(self, packs: Sequence[Pack], cache_mib: int, *, quiet: bool = False) -> None:
        self._packs, self._quiet = packs, quiet
        self._edge = largest_edge(packs, cache_mib << 20)
        self._builtin = BuiltinAppearance()
        self._state_files: dict[tuple[int, str], BlockStates] = {}
        self._model_files: dict[tuple[int, str], ModelFile] = {}
        self._placed: dict[Placement, list[tuple[Quad, int]]] = {}
        self._textures: dict[str, Texture] = {asset_path("textures", "missingno", ".png"): missing()}
        self._color_maps: dict[Tint, Texels | None] = {}
        self.faults: dict[str, None] = {}

    def models(self, state: BlockState) -> Sequence[tuple[int, Model]]:
        try:
            return self._models(state)
        except SightlogError as error:
            self._report(str(error))
            return [(1, _checkerboard())]

    def fluid(self, name: str) -> Texture:
        path = asset_path("textures", FLUID_TEXTURES[name], ".png")
        supplied = any(path in pack for pack in self._packs)
        return self._texture(FLUID_TEXTURES[name]) if supplied else self._builtin.fluid(name)

    def tint(self, biome: str, tint: Tint) -> Color:
        if tint not in self._color_maps:
            self._color_maps[tint] = None
            try:
                self._color_maps[tint] = read_image(self._packs, f"colormap/{tint}")
            except SightlogError as error:
                self._report(str(error), "The built-in colours are used.")
        return biome_color(biome, tint, self._color_maps[tint])

    def image(self, name: str) -> Texels | None:
        try:
            texels = read_image(self._packs, name)
        except SightlogError as error:
            self._report(str(error), "The built-in look is used.")
            return None
        if texels is None:
            return None
        step = -(-max(texels.shape[:2]) // MAX_IMAGE_EDGE)
        return texels[::step, ::step].copy()

    def _report(self, fault: str, outcome: str = "It shows as a magenta checkerboard.") -> None:
        if fault not in self.faults and not self._quiet:
            self.faults[fault] = None
            if len(self.faults) <= MAX_WARNINGS:
                logging.getLogger("sightlog").warning("Resource packs: %s %s", fault, outcome)
            elif len(self.faults) == MAX_WARNINGS + 1:
                logging.getLogger("sightlog").warning("Resource packs: further faults are not listed.")

    def _models(self, state: BlockState) -> Sequence[tuple[int, Model]]:
        by_code = state.block.known and (state.name in INVISIBLE or _DRAWN_BY_CODE.fullmatch(state.name))
        picks = self._choices(state.name, state.properties)
        if not picks and (by_code or state.block.spec):
            return self._builtin.models(state)
        if not picks:
            remedy = "List a base pack, such as vanilla:26.1, first." if state.block.known else "List its mod's jar."
            raise SightlogError(f"no pack has a model for {state.name}. {remedy}")
        models, total = [], 0
        for weight, placements in picks:
            total += sum(len(self._quads(placement)) for placement in placements)
            if total > MAX_STATE_QUADS:
                raise SightlogError(f"{state.name} has more than the limit of {MAX_STATE_QUADS:,} faces.")
            faces = [pair for placement in placements for pair in self._quads(placement)]
            models.append((weight, [_tinted(quad, state, index) for quad, index in faces] + self._additions(state)))
        if by_code and not total:
            return self._from_shape(state, picks[0][1])
        return models

    def _choices(self, block: str, properties: dict[str, str]) -> list[Choice]:
        """A state that the topmost file does not cover falls to the files below it."""
        for name in (block, _OLD_NAMES[block]) if block in _OLD_NAMES else (block,):
            path = asset_path("blockstates", name, ".json")
            for layer in reversed(range(len(self._packs))):
                if path not in self._packs[layer]:
                    continue
                if (layer, path) not in self._state_files:
                    self._state_files[layer, path] = read_json(self._packs[layer], path, BlockStates)
                try:
                    if picks := choices(self._state_files[layer, path], properties):
                        return picks
                except SightlogError as error:
                    raise SightlogError(f"in {path}, {error}") from None
        return []

    def _from_shape(self, state: BlockState, placements: Sequence[Placement]) -> Sequence[tuple[int, Model]]:
        """A sign takes the wood that its model names for particles. For other blocks that texture would mislead."""
        if not (state.name.endswith("_sign") and placements):
            return self._builtin.models(state)
        wood = self._variable(self._resolved(placements[0].model), "particle", placements[0].model)
        return [(1, [face(box, side, wood) for box in outline(state) for side in SIDES])]

    def _additions(self, state: BlockState) -> list[Quad]:
        """Return what the game shows in a cell besides the block's own model."""
        if state.name == "bell":
            return [face(box, side, polished(WORDS["bell"])) for box in BELL for side in SIDES]
        if state.name in ("piston", "sticky_piston") and state.properties.get("extended") == "true":
            return self._piston_rod(state.properties["facing"])
        return []

    def _piston_rod(self, facing: str) -> list[Quad]:
        """The end of the rod is part of the head's model, but lies in the cell of the piston."""
        picks = self._choices("piston_head", {"facing": facing, "short": "false", "type": "normal"})
        (x, y, z), rod = SIDES[facing], []
        for quad, _ in (pair for placement in (picks[0][1] if picks else ()) for pair in self._quads(placement)):
            rod.append(quad._replace(corner=(quad.corner[0] + x, quad.corner[1] + y, quad.corner[2] + z)))
        return rod

    def _quads(self, placement: Placement) -> list[tuple[Quad, int]]:
        placement = msgspec.structs.replace(placement, weight=1)
        if placement not in self._placed:
            quads = []
            try:
                model = self._textured(placement.model)
                for element in model.elements:
                    textures: dict[str, Texture] = {
                        side: self._variable(model, each.texture, placement.model)
                        for side, each in element.faces.items()
                    }
                    quads += element_quads(element, placement, textures)
            except SightlogError as error:
                self._report(str(error))
                quads = [(quad, -1) for quad in _checkerboard()]
            self._placed[placement] = quads
        return self._placed[placement]

    def _textured(self, name: str) -> _Resolved:
        """A pack may replace a parent with one that needs more textures, which blocks newer than the pack lack."""
        model = self._resolved(name)
        if model.is_textured:
            return model
        for top in reversed(range(self._layer_of(asset_path("models", name, ".json")) or 0, len(self._packs) - 1)):
            with contextlib.suppress(SightlogError):
                if (earlier := self._resolved(name, top)).is_textured:
                    fault = f"a later pack gives the model {name} a parent that needs textures which it lacks."
                    self._report(fault, "Its earlier parent is used.")
                    return earlier
        return model

    def _resolved(self, name: str, top: int | None = None) -> _Resolved:
        """The packs above `top` are left out."""
        line: list[str] = []
        elements, variables = None, dict[str, str | Sprite]()
        while name and not name.removeprefix("minecraft:").startswith("builtin/"):
            path = asset_path("models", name, ".json")
            if path in line:
                kin = "parent" if path == line[-1] else "ancestor, through its parents"
                raise SightlogError(f"the model {path} is its own {kin}.")
            if len(line) == MAX_ANCESTORS:
                raise SightlogError(f"the model {line[0]} has more than the limit of {MAX_ANCESTORS} parents above it.")
            line.append(path)
            file = self._model_file(path, top)
            elements = file.elements if elements is None else elements
            name, variables = file.parent, file.textures | variables
        return _Resolved(elements or [], variables)

    def _layer_of(self, path: str, top: int | None = None) -> int | None:
        layers = range(len(self._packs) if top is None else top + 1)
        return next((layer for layer in reversed(layers) if path in self._packs[layer]), None)

    def _model_file(self, path: str, top: int | None) -> ModelFile:
        if (layer := self._layer_of(path, top)) is None:
            raise SightlogError(f"no pack has the model {path}.")
        if (layer, path) not in self._model_files:
            self._model_files[layer, path] = read_json(self._packs[layer], path, ModelFile)
        return self._model_files[layer, path]

    def _variable(self, model: _Resolved, reference: str, owner: str) -> Texture:
        if (name := model.texture_name(reference)) is not None:
            return self._texture(name)
        self._report(f"the model {owner} gives no texture for {reference}.")
        return missing()

    def _texture(self, name: str) -> Texture:
        path = asset_path("textures", name, ".png")
        if path not in self._textures:
            self._textures[path] = missing()
            try:
                texels = read_image(self._packs, name)
                if texels is None:
                    raise SightlogError(f"no pack has the texture {path}.")
                self._textures[path] = shrunk(texels, self._edge)
            except SightlogError as error:
                self._report(str(error))
        return self._textures[path]


def _checkerboard() -> list[Quad]:
    return [face(FULL_BOX, side, missing()) for side in SIDES]


def _tinted(quad: Quad, state: BlockState, index: int) -> Quad:
    if index < 0 or quad.texture is missing():
        return quad
    tint, color = tint_of(state, index)
    return quad._replace(tint=tint, color=color)
