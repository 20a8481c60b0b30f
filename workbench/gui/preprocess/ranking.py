"""The ranking of the inputs, with a button that turns its top into a step."""

from PySide6.QtWidgets import QSpinBox

from workbench.analyses.profile.ranking import RANKER, RANKING
from workbench.gui.session import Session
from workbench.gui.widgets.basics import button, tooltip, with_properties
from workbench.gui.widgets.view_panel import ViewPanel
from workbench.notation.parameters import write_spec
from workbench.notation.spec import Spec
from workbench.registry import Step

KEEP_TIP = "Adds a step that ranks each training part anew. Dropping columns would flatter the scores."


class RankingPanel(ViewPanel):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._selector = next((step for step in session.registry.all(Step) if step.keeps_top), None)
        self.top = QSpinBox(minimum=1, maximum=100_000, value=10)
        with_properties(
            self.top, accessibleName="Inputs to keep", toolTip=tooltip("How many inputs to keep.")
        )
        self.top.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.keep = button("Keep the top", self._keep_top, tip=KEEP_TIP)
        controls = [self.keep, self.top] if self._selector else []
        super().__init__(RANKING, *controls)

    def _keep_top(self) -> None:
        """Add the selecting step, in place of any earlier one."""
        selector = self._selector
        if selector is None or selector.keeps_top is None:
            return
        settings = selector.keeps_top(self._picks()[RANKER.id], self.top.value())
        others = [spec for spec in self._session.state.steps if Spec.parse(spec).id != selector.id]
        self._session.set_steps([*others, str(write_spec(selector.id, selector.parameters, settings))])
