"""The window's language: our own words, Qt's, and the way that numbers are shown."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from acrosome_app.text.translation import ENGLISH, language, set_language

_QT_WORDS = QTranslator()


def use_language(code: str) -> None:
    """In English, number boxes are shown as the computer's own region writes them."""
    set_language(code)
    QLocale.setDefault(QLocale.system() if language() == ENGLISH else QLocale(language()))
    QCoreApplication.removeTranslator(_QT_WORDS)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if _QT_WORDS.load(f"qtbase_{language()}", folder):
        QCoreApplication.installTranslator(_QT_WORDS)
