"""The usual actions, and the model and microscope set-up for new samples."""

from PySide6.QtWidgets import QToolBar

from acrosome_app.domain.optics import Setup
from acrosome_app.gui.controller import AppController
from acrosome_app.gui.menus import Menus
from acrosome_app.gui.widgets.basic import action_button, choice, framed, label, row, set_options
from acrosome_app.storage.library import AUTOMATIC
from acrosome_app.text import names
from acrosome_app.text.translation import _


class Toolbar(QToolBar):
    def __init__(self, controller: AppController, actions: Menus) -> None:
        super().__init__(movable=False)
        self._controller = controller
        self.model = choice(
            tip=_("For new samples. Automatic picks the starter that suits the images")
        )
        self.setup = choice(tip=_("New samples use this set-up's scale and species"))
        self.setup.setMinimumContentsLength(8)
        self.model.setMinimumContentsLength(9)
        usual = actions.open_folder, actions.next_sample, actions.tally
        content = row(
            *map(action_button, usual),
            None,
            action_button(actions.setups, _("Microscope")),
            self.setup,
            label(" " + _("Model"), tone="muted", wrap=False),
            self.model,
        )
        self.addWidget(framed(content))
        self.model.activated.connect(lambda: controller.activate(self.model.currentData()))
        self.setup.activated.connect(
            lambda: controller.configure(setup_name=self.setup.currentData())
        )
        controller.configured.connect(self._fill)

    def _fill(self) -> None:
        library = self._controller.lab.library
        models = {AUTOMATIC: _("Automatic")} | {name: name for name in library.names()}
        set_options(self.model, models, library.choice())
        settings = self._controller.lab.settings
        setups = {setup.name: names.setup_name(setup) for setup in (Setup(), *settings.setups)}
        set_options(self.setup, setups, settings.setup.name)
