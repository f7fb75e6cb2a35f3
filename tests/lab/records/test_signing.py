import gettext

import pytest

from acrosome_app.lab.lab import Lab
from acrosome_app.text import translation
from acrosome_app.text.methods import method
from acrosome_app.text.reasons import verdict_reason
from acrosome_app.text.warnings import warning
from tests.stud import signed
from tests.support import analysed


class Reworded(gettext.NullTranslations):
    def gettext(self, message):
        return f"Reworded: {message}"

    def ngettext(self, singular, _plural, _count):
        return self.gettext(singular)


def sentences(result):
    return [verdict_reason(result.verdict_reason), method(result), *map(warning, result.warnings)]


@pytest.mark.parametrize("language", translation.LANGUAGES)
def test_a_signed_result_keeps_its_words_when_the_wording_changes(
    lab, small, monkeypatch, language
):
    record = analysed(lab, small)
    signed(lab, record)
    with translation.in_language(language):
        then = sentences(record.analysis.result)
        monkeypatch.setattr(translation, "_catalogue", lambda _code: Reworded())
        assert all("Reworded" in sentence for sentence in sentences(record.analysis.result))
        assert sentences(Lab(lab.home).editor.open(record.number).analysis.result) == then
    assert len(then) > 2
