import pycparser
import pytest
from cffi import CDefError
from wgpu.backends.wgpu_native._ffi import ffi

from tickwright.renderers.gpu.c_types import quicken_lookups


def test_a_new_type_is_read_without_all_the_other_typedefs(monkeypatch):
    quicken_lookups()
    read, parse = [], pycparser.CParser.parse
    monkeypatch.setattr(pycparser.CParser, "parse", lambda self, text: read.append(text) or parse(self, text))
    kind = ffi.typeof("WGPUColor[7]")
    assert (ffi.sizeof(kind), [name for name, _ in kind.item.fields]) == (7 * 32, list("rgba"))
    assert len(read) == 1 and "WGPUBuffer" not in read[0]


def test_an_unknown_type_is_still_refused():
    quicken_lookups()
    with pytest.raises(CDefError):
        ffi.typeof("WGPUNothing *")
