import numpy as np
import pytest
from support.sounds import sine, sound_of

import tickwright as tw

IMAGE = tw.Image.from_array(np.zeros((4, 4), int))


@pytest.mark.parametrize(
    ("make", "name", "message"),
    [
        (lambda game: game.audio.play(sound_of(sine())), "paused", "Did you mean 'is_paused'"),
        (lambda game: game.audio.bus("music"), "muted", "Did you mean 'is_muted'"),
        (lambda game: game.audio, "volume", "has no attribute 'volume'"),
        (lambda game: tw.SoundSource("hum.ogg"), "looping", "Did you mean 'loop'"),
        (lambda game: IMAGE.region((0, 0, 2, 2)), "width", "read-only"),
        (lambda game: tw.SpriteSheet([IMAGE]), "animation", "Did you mean 'animations'"),
    ],
)
def test_setting_what_the_engine_does_not_read_is_an_error(game, make, name, message):
    with pytest.raises(AttributeError, match=message):
        setattr(make(game), name, 1)
