"""The settings that decide a verdict: the general limit, and each product's own."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from acrosome_app.domain.names import tag_key
from acrosome_app.domain.settings import Product, Settings
from acrosome_app.gui.widgets.basic import button, column, label, row
from acrosome_app.gui.widgets.number_boxes import DecimalBox
from acrosome_app.text import results as wording
from acrosome_app.text.translation import _

_LEAST_PERCENT = 0.5
"""One head in 200: a smaller share cannot be measured in a usual sample."""
_MOST_LIMIT_PERCENT = 99
_FEWEST_HEADS, _MOST_HEADS = 20, 5000
"""Fewer heads give no useful interval, and more take hundreds of images."""


@dataclass(frozen=True)
class ProductFields:
    name: QLineEdit
    limit: DecimalBox
    minimum: DecimalBox

    def product(self) -> Product:
        return Product(
            self.name.text().strip(), fraction_in(self.limit), round(self.minimum.value())
        )


class Limits(QFrame):
    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.limit = _limit_box(settings.criteria.limit_fraction)
        self.minimum = heads_box(settings.criteria.minimum_heads)
        self.fields: list[ProductFields] = []
        self._rows = column()
        titles = _("Product"), _("Limit"), _("Minimum count")
        self._add_row(*(label(title, role="heading") for title in titles))
        self._add_row(label(_("Any other, or none")), self.limit, self.minimum)
        for product in settings.products:
            self._add_product(product)
        self._twice = label("⚠ " + _("Two products have the same name."), tone="bad")
        add = button(_("Add a product"), self._add_blank, sign="plus")
        rule = _("{name}: {rule}.", name=_(wording.RULE_NAME), rule=_(wording.RULE))
        advice = _("Such as fresh, stored or thawed. To remove one, clear its name.")
        self.setLayout(
            column(
                self._rows,
                row(add, hint := label(advice, tone="muted"), grow=hint),
                self._twice,
                label(rule, tone="muted"),
                spacing=10,
            )
        )
        self._twice.hide()
        self.changed.connect(lambda: self._twice.setVisible(not self.names_differ()))

    def products(self) -> tuple[Product, ...]:
        return tuple(one.product() for one in self.fields if tag_key(one.name.text()))

    def names_differ(self) -> bool:
        return len({tag_key(one.name) for one in self.products()}) == len(self.products())

    def _add_blank(self) -> None:
        self._add_product(Product("", fraction_in(self.limit), round(self.minimum.value())))
        self.fields[-1].name.setFocus()

    def _add_product(self, product: Product) -> None:
        name = QLineEdit(product.name, placeholderText=_("Its name"))
        name.textChanged.connect(self.changed)
        limit, minimum = _limit_box(product.limit_fraction), heads_box(product.minimum_heads)
        self.fields.append(ProductFields(name, limit, minimum))
        self._add_row(name, limit, minimum)

    def _add_row(self, *cells: QWidget) -> None:
        line = row()
        for cell in cells:
            cell.setMinimumWidth(140)
            line.addWidget(cell, 1)
        self._rows.addLayout(line)


def heads_box(heads: int) -> DecimalBox:
    box = DecimalBox(
        decimals=0, minimum=_FEWEST_HEADS, maximum=_MOST_HEADS, singleStep=50, suffix=_(" heads")
    )
    box.setValue(heads)
    return box


def percent_box(fraction: float, most: float, suffix: str) -> DecimalBox:
    box = DecimalBox(minimum=_LEAST_PERCENT, maximum=most, decimals=1, suffix=suffix)
    box.setValue(100 * fraction)
    return box


def fraction_in(box: DecimalBox) -> float:
    return round(box.value() / 100, 4)


def _limit_box(fraction: float) -> DecimalBox:
    return percent_box(fraction, _MOST_LIMIT_PERCENT, _("% damaged"))
