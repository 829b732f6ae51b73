"""Layering, identity, limits and faults."""

import functools
import json
import zlib

import numpy as np
import pytest
from small_packs import block_files, box, frame_of, look_of, pack_bytes, plain, png, top_color, write_pack

from sightlog import Look, Run, SightlogError, Simulation, World
from sightlog.core.settings.textures import Textures
from sightlog.perception.appearance.builtin.appearance import BuiltinAppearance
from sightlog.perception.appearance.load import load_appearance, pack_hashes, pack_mismatch
from sightlog.perception.appearance.packs import pack as pack_module
from sightlog.perception.raycast.atlas import Atlas
from sightlog.world.world import data_of

RED, GREEN, MAGENTA = (200, 0, 0), (0, 200, 0), (248, 0, 248)
BASE = block_files(texels=plain(*RED))
MODEL, STATES, IMAGE = "models/block/stone.json", "blockstates/stone.json", "textures/block/stone.png"


@pytest.fixture
def look(tmp_path):
    return functools.partial(look_of, tmp_path)


def test_later_packs_win_file_by_file(look):
    overlay = {IMAGE: plain(*GREEN)}
    assert top_color(look(BASE, overlay), "stone") == GREEN
    assert top_color(look(overlay, BASE), "stone") == RED
    assert isinstance(look(BASE, enabled=False), BuiltinAppearance)


def test_a_state_that_the_top_pack_leaves_out_falls_to_the_one_below(look):
    top = block_files("lit", texels=plain(*GREEN)) | {
        "blockstates/furnace.json": {"variants": {"lit=true": {"model": "block/lit"}}}
    }
    pack = look(block_files("furnace", texels=plain(*RED)), top)
    assert (top_color(pack, "furnace[lit=true]"), top_color(pack, "furnace")) == (GREEN, RED)


def test_a_parent_that_needs_more_textures_serves_only_the_models_that_have_them(look, caplog):
    def child(**textures):
        return {"parent": "block/shared", "textures": textures}

    shared, dirt = "models/block/shared.json", "models/block/dirt.json"
    base = BASE | block_files("dirt") | {shared: {"elements": [box()]}, MODEL: child(all="block/stone")}
    needy = {"elements": [box(face={"texture": "#top"})], "textures": {"top": "#top"}}
    pack = look(base, {shared: needy, dirt: child(top="block/new"), "textures/block/new.png": plain(*GREEN)})
    assert (top_color(pack, "stone"), top_color(pack, "dirt")) == (RED, GREEN)
    assert len(caplog.messages) == 1 and "earlier parent" in caplog.text


def test_an_older_jar_is_asked_for_the_older_name(look):
    assert top_color(look(block_files("chain", texels=plain(*RED))), "iron_chain") == RED


@pytest.mark.parametrize(
    ("formats", "applies"),
    [
        ({"formats": 84}, True),
        ({"formats": [18, 40]}, False),
        ({"formats": {"min_inclusive": 18, "max_inclusive": 99}}, True),
        ({"min_format": [84, 0], "max_format": 84}, True),
        ({"min_format": [84, 1], "max_format": [99, 0]}, False),
    ],
)
def test_an_overlay_applies_in_its_range_of_formats(look, formats, applies):
    meta = {"pack": {"min_format": 1}, "overlays": {"entries": [{"directory": "new"} | formats]}}
    pack = look(BASE | {"/pack.mcmeta": meta, f"/new/assets/minecraft/{IMAGE}": plain(*GREEN)})
    assert top_color(pack, "stone") == (GREEN if applies else RED)


def test_files_as_people_save_them_draw_alike(look):
    text = json.dumps(BASE[MODEL], indent=2).replace("\n", "\r\n")
    loose = {"variants": {"": {"model": "block/Stone", "y": 90.0, "uvlock": "true"}}}
    assert (
        top_color(
            look({MODEL: text.encode("utf-8-sig"), STATES: loose, "textures/block/Stone.PNG": png(plain(*RED))}),
            "stone",
        )
        == RED
    )
    assert top_color(look(BASE | {IMAGE: np.full((4, 4), 0x4000, np.uint16)}), "stone") == (64, 64, 64)


def test_a_hash_follows_content_and_not_packaging(tmp_path):
    extras = {"/net/minecraft/Main.class": b"code", "/__MACOSX/assets/._a": b"", "sounds/a.ogg": b""}
    packs = [
        write_pack(tmp_path / "folder", BASE),
        write_pack(tmp_path / "client.jar", BASE | extras),
        write_pack(tmp_path / "wrapped.ZIP", BASE, inside="My Pack\\"),
        write_pack(tmp_path / "other.zip", BASE | {IMAGE: plain(*GREEN)}),
    ]
    folder, jar, wrapped, other = pack_hashes(Textures(packs=tuple(packs)))
    assert folder == jar == wrapped != other
    assert pack_mismatch([folder], Textures(packs=packs[1])) is None
    assert "other.zip is not the one" in pack_mismatch([folder], Textures(packs=packs[3]))
    assert "with 1 resource pack, and is now drawn with the built-in look" in pack_mismatch([folder], Textures())


def chain_of(length):
    return {f"models/block/{'stone' if n == 0 else n}.json": {"parent": f"block/{n + 1}"} for n in range(length)}


def nested_condition(depth):
    return functools.reduce(lambda inner, _: {"OR": [inner]}, range(depth), {})


def huge_png():
    header = b"IHDR" + (30_000).to_bytes(4) * 2 + bytes([8, 6, 0, 0, 0])
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + zlib.crc32(header).to_bytes(4)


FAULTS = {
    "own parent": ({MODEL: {"parent": "block/stone"}}, "stone.json is its own parent"),
    "own grandparent": ({MODEL: {"parent": "a"}, "models/a.json": {"parent": "block/stone"}}, "is its own ancestor"),
    "long line": (chain_of(70), "limit of 64 parents"),
    "absent parent": ({MODEL: {"parent": "block/gone"}}, "no pack has the model assets/minecraft/models/block/gone"),
    "cut JSON": ({MODEL: b'{"elements": ['}, "stone.json is broken"),
    "deep JSON": ({MODEL: b"[" * 100_000}, "nests too deeply"),
    "not a number": ({MODEL: {"elements": [box(to=(float("nan"), 1, 1))]}}, "elements[0].to[0]"),
    "odd turn": ({STATES: {"variants": {"": {"model": "block/stone", "y": 45}}}}, "multiple of 90"),
    "no variant": ({STATES: {"variants": {"a=b": {"model": "block/stone"}}}}, "no pack has a model for stone"),
    "deep condition": (
        {STATES: {"multipart": [{"when": nested_condition(40), "apply": {"model": "a"}}]}},
        "nests deeper",
    ),
    "variable loop": ({MODEL: BASE[MODEL] | {"textures": {"all": "#a", "a": "#all"}}}, "no texture for #all"),
    "absent texture": ({MODEL: BASE[MODEL] | {"textures": {"all": "../../x"}}}, "no pack has the texture"),
    "cut image": ({IMAGE: png(plain(*RED))[:45]}, "not a whole PNG"),
    "huge image": ({IMAGE: huge_png()}, "30000x30000, over the limit"),
    "huge frame": ({f"{IMAGE}.mcmeta": {"animation": {"width": 99}}}, "smaller than one frame"),
    "many faces": (
        {MODEL: BASE[MODEL] | {"elements": [box()] * 9}, STATES: {"variants": {"": [{"model": "block/stone"}] * 999}}},
        "32,768 faces",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_shows_the_checkerboard_and_one_warning(look, caplog, name):
    files, cause = FAULTS[name]
    pack = look(BASE | files | block_files("dirt", texels=plain(*GREEN)))
    for _ in range(2):
        assert {tuple(pixel) for pixel in frame_of(pack, "stone", "up").color.reshape(-1, 3)} == {MAGENTA, (0, 0, 0)}
    assert top_color(pack, "dirt") == GREEN
    assert len(caplog.messages) == 1 and cause in caplog.messages[0]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (BASE | {"/../evil.png": b""}, "escapes its folder"),
        ({"/manifest.json": {}}, "Bedrock Edition"),
        ({"/readme.txt": b""}, "no assets folder"),
        ({"lang/en_us.json": {}}, "no block states, models or textures"),
        ({"/a/pack.mcmeta": {}, "/b/pack.mcmeta": {}}, "several packs"),
        (BASE | {"/pack.mcmeta": b"{"}, "pack.mcmeta cannot be read"),
        (BASE | {MODEL: bytes(9 << 20)}, "over the limit of 8 MiB"),
    ],
)
def test_an_unusable_pack_is_refused_with_its_cause(look, files, cause):
    with pytest.raises(SightlogError, match=rf"pack0\.zip: .*{cause}"):
        look(files)


def test_absent_cut_remote_and_oversized_packs_are_refused(tmp_path, monkeypatch):
    whole, cut = write_pack(tmp_path / "whole.zip", BASE), tmp_path / "cut.zip"
    cut.write_bytes((tmp_path / "whole.zip").read_bytes()[:-40])
    monkeypatch.setattr(pack_module, "MAX_PACK_BYTES", sum(map(len, pack_bytes(BASE).values())) - 1)
    causes = {
        tmp_path / "gone": "no such file",
        cut: "cut short",
        f"/{whole}": "on a network",
        whole: "unpacks to more",
    }
    for path, cause in causes.items():
        with pytest.raises(SightlogError, match=cause):
            load_appearance(Textures(packs=str(path)))


def test_textures_shrink_to_the_budget_whatever_the_world_holds(look):
    names = ["stone", "dirt", "sand", "clay"]
    files = {}
    for name in names:
        files |= block_files(name, texels=plain(*RED, size=(512, 512)))

    def compiled(states, cache_mib):
        world = World.from_array([[range(len(states))]], states)
        tables = Atlas(data_of(world), look(files, cache_mib=cache_mib)).tables()
        return tables.textures[2:, 0].tolist(), tables.texels.nbytes

    assert compiled(names[:1], 64)[0] == [512]
    assert compiled(names[:1], 1)[0] == [128]
    widths, size = compiled(names, 1)
    assert widths == [128] * 4 and size < 1 << 20
    assert top_color(look(files, cache_mib=1), "stone") == RED


def test_the_free_overlay_repaints_a_base_pack(corpus, tmp_path, caplog):
    overlay = str(corpus / "packs" / "PixelPerfectionCE-blocks.zip")
    base = write_pack(tmp_path / "base", block_files("gold_block", texels=plain(*RED)))
    color = frame_of(load_appearance(Textures(packs=(base, overlay))), "gold_block", "up").color
    assert len(np.unique(color.reshape(-1, 3), axis=0)) > 3 and color[..., 1].mean() > 100
    assert not caplog.messages
    assert top_color(load_appearance(Textures(packs=overlay)), "gold_block") == MAGENTA
    assert "List a base pack" in caplog.text


def test_a_run_is_drawn_with_its_packs_and_notices_when_they_change(cli, tmp_path):
    def record(name, pack):
        with Simulation(
            World.flat((9, 9, 9)), tmp_path / name, settings={"vision": {"textures": {"packs": [pack]}}}
        ) as sim:
            sim.spawn("ada", at=(4.5, 4, 4.5), pitch=90)
            assert (sim.perform("ada", Look()).color[45, 80] == RED).all()
            return sim.digest

    files = block_files("grass_block", texels=plain(*RED)) | block_files("dirt") | block_files("bedrock")
    assert record("run", write_pack(tmp_path / "folder", files)) == record(
        "twin", write_pack(tmp_path / "a.zip", files)
    )
    with Run(tmp_path / "run") as run:
        assert run.verify().ok
    write_pack(tmp_path / "folder", block_files("grass_block", texels=plain(*GREEN)))
    assert "not the one that the run was recorded with" in cli("verify", "run").err
    assert cli("verify", "run", "--pack", "a.zip").code == 0
    looked = cli("look", "run", "ada", "--size", "32x18")
    assert looked.code == 0 and "not the one that the run was recorded with" in looked.err
