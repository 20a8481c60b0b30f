"""The table of the core's stored records. With the plugins' own, it is the format of every file.

- To rename or move a class, change its name here. Its tag stays.
- To rename a field, add it to `renamed`. Its stored name stays.
- To add a field, give it a default in the class, and list it here.
- For any other change, add a function to `migrations`.
"""

from workbench.registry.records import Record, Substitute
from workbench.store import migrations, stand_ins, table_forms, text_forms
from workbench.store.objects import make_object
from workbench.store.plugin_values import make_configured, take_with_plain_views

SCHEMAS = (
    Record("workbench.Schema", "workbench.data.schema.Schema", "columns positive"),
    Record(
        "workbench.Column",
        "workbench.data.schema.Column",
        "name kind labels role was_numeric role_before reason chosen yes_no stays_numeric",
    ),
    Record("workbench.Kind", "workbench.data.schema.Kind", "value"),
    Record("workbench.Role", "workbench.data.schema.Role", "value"),
    Record(
        "workbench.ReadOptions",
        "workbench.data.options.ReadOptions",
        "separator decimal header skip sheet encoding day_first percent hidden",
    ),
)

NOTICE = Record(
    "workbench.Notice",
    "workbench.data.notices.Notice",
    "text shareable fixes severity",
    take=text_forms.take_notice,
    make=text_forms.make_notice,
)

TABLES = (
    Record(
        "workbench.Dataset",
        "workbench.data.dataset.Dataset",
        "name frame schema notices origin edits unedited",
        migrations=(migrations.in_turn(migrations.withhold_table_notices, migrations.keep_table_classes),),
        take=table_forms.take_table,
        make=table_forms.make_table,
    ),
    Record(
        "pandas.DataFrame",
        "pandas.DataFrame",
        "rows names columns notes",
        take=table_forms.take_frame,
        make=table_forms.make_frame,
    ),
    Record(
        "pandas.Series",
        "pandas.Series",
        "rows values name",
        take=table_forms.take_series,
        make=table_forms.make_series,
    ),
    Record("workbench.Origin", "workbench.data.dataset.Origin", "path asked used schema sheets"),
    Record("workbench.Source", "workbench.data.source.Source", "path options edits"),
    NOTICE,
    Record("workbench.Fix", "workbench.data.notices.Fix", "label edit reading"),
)

FITTED_MODELS = (
    Record(
        "workbench.Model",
        "workbench.outcomes.classes.model.ClassModel",
        "stages estimator context shares policy learns_correction",
        renamed={"shares": "prior"},
    ),
    Record(
        "workbench.Policy",
        "workbench.outcomes.classes.policy.Policy",
        "offsets slope floor favour label threshold",
    ),
    Record(
        "workbench.Member",
        "workbench.outcomes.classes.member.Member",
        "classes_ model_",
        unstored="configured context",
    ),
    Record(
        "workbench.NumberModel",
        "workbench.outcomes.number.model.NumberModel",
        "stages estimator context prior margins",
    ),
    Record("workbench.Context", "workbench.registry.plugin.Context", "features classes rows seed"),
    Record("workbench.Feature", "workbench.data.matrix.Feature", "name labels centre scale"),
    Record(
        "workbench.Encoder",
        "workbench.data.encoding.Encoder",
        "features one_hot fill scaling source_ label_ fill_ centre_ scale_",
    ),
)

STAND_INS = (
    Substitute("sklearn.ensemble.HistGradientBoostingClassifier", stand_ins.boosted_trees_of),
    Record(
        "workbench.BoostedTrees",
        "workbench.store.stand_ins.BoostedTrees",
        "classes_ baseline trees",
        earlier_tags=("sklearn.HistGradientBoostingClassifier",),
    ),
    Substitute("sklearn.ensemble.HistGradientBoostingRegressor", stand_ins.boosted_number_trees_of),
    Record("workbench.BoostedNumberTrees", "workbench.store.stand_ins.BoostedNumberTrees", "baseline trees"),
    Substitute("sklearn.svm.SVC", stand_ins.support_vectors_of),
    Record(
        "workbench.SupportVectors",
        "workbench.store.stand_ins.SupportVectors",
        "classes_ vectors sizes coefficients intercepts kernel gamma degree coef0",
        earlier_tags=("sklearn.SVC",),
    ),
    Substitute("sklearn.svm.SVR", stand_ins.number_support_vectors_of),
    Record(
        "workbench.NumberSupportVectors",
        "workbench.store.stand_ins.NumberSupportVectors",
        "vectors coefficients intercepts kernel gamma degree coef0",
    ),
)

PLUGINS = (
    Record(
        "workbench.Classifier",
        "workbench.registry.plugin.Classifier",
        "id version title citation gives_risks",
    ),
    Record("workbench.Regressor", "workbench.registry.plugin.Regressor", "id version title citation"),
    Record("workbench.Clusterer", "workbench.registry.plugin.Clusterer", "id version title citation"),
    Record("workbench.Step", "workbench.registry.plugin.Step", "id version title citation"),
    Record("workbench.Ranker", "workbench.registry.plugin.Ranker", "id version title citation"),
)
"""They hold enough to describe a plugin's runs where it is not installed. `PluginForms` takes and makes them."""

SETTINGS = (
    Record(
        "workbench.Spec",
        "workbench.notation.spec.Spec",
        "text",
        take=text_forms.take_spec,
        make=text_forms.make_spec,
    ),
    Record(
        "workbench.ModelSpec",
        "workbench.registry.model_spec.ModelSpec",
        "text typed",
        take=text_forms.take_model_spec,
        make=text_forms.make_model_spec,
    ),
    Record(
        "workbench.Options",
        "workbench.registry.model_spec.Options",
        "tune tune_by draws rule sensitivity calibrate inner_folds picks_score",
    ),
    Record(
        "workbench.Configured",
        "workbench.registry.configured.Configured",
        "plugin settings spec steps options grid cells learns_correction answers_by",
        renamed={"cells": "combinations"},
        make=make_configured,
    ),
    Record(
        "workbench.Validation",
        "workbench.evaluation.validation.Validation",
        "method folds repeats percent test test_sheet",
    ),
    Record("workbench.Method", "workbench.evaluation.validation.Method", "value"),
)

PLUGIN_VIEWS = (
    Record(
        "workbench.TableView", "workbench.registry.views.TableView", "title columns note", make=make_object
    ),
    Record(
        "workbench.CurveView",
        "workbench.registry.views.CurveView",
        "title x_label y_label lines note",
        make=make_object,
    ),
    Record(
        "workbench.TreeView",
        "workbench.registry.views.TreeView",
        "title nodes classes note",
        make=make_object,
    ),
    Record(
        "workbench.TreeNode",
        "workbench.registry.views.TreeNode",
        "parent condition weight shares",
        make=make_object,
    ),
    Record(
        "workbench.DendrogramView",
        "workbench.registry.views.DendrogramView",
        "title merges cut note",
        make=make_object,
    ),
    Record("workbench.TextView", "workbench.registry.views.TextView", "title text note", make=make_object),
)
"""Their types are not checked, since what a plugin fills in may bend them and must open all the same."""

TRIALS = (
    Record(
        "workbench.Trial",
        "workbench.evaluation.records.Trial",
        "prediction model seconds error search drops answers_by",
    ),
    Record("workbench.Search", "workbench.evaluation.records.Search", "scores higher_is_better"),
    Record(
        "workbench.Prediction", "workbench.outcomes.classes.policy.ClassPrediction", "classes probabilities"
    ),
    Record(
        "workbench.NumberPrediction", "workbench.outcomes.number.scores.NumberPrediction", "values low high"
    ),
)

MODEL_RESULT = Record(
    "workbench.ModelResult",
    "workbench.evaluation.records.ModelResult",
    "name configured scores seconds model details views error notices searches search drops",
    migrations=(migrations.share_model_notices,),
)
"""Its `model` is the name of a folder, which `PluginForms` fills and reads."""

CLASSIFY = (
    Record(
        "workbench.Classify",
        "workbench.analyses.classify.request.Classify",
        "source models steps seed validation importance",
    ),
    Record(
        "workbench.ClassifyResult",
        "workbench.analyses.classify.result.ClassifyResult",
        "analysis data tested_data tested models baseline notices seconds",
        migrations=(migrations.in_turn(migrations.word_run_notices, migrations.keep_run_classes),),
    ),
    Record(
        "workbench.Tested",
        "workbench.evaluation.tested.TestedRows",
        "rows fold repeat truth units ranked weights chosen",
    ),
    Record(
        "workbench.Scores",
        "workbench.outcomes.classes.scores.ClassScores",
        "tested prediction are_risks ranks",
    ),
    Record("workbench.NumberScores", "workbench.outcomes.number.scores.NumberScores", "tested prediction"),
)

CLUSTER = (
    Record("workbench.Cluster", "workbench.analyses.cluster.request.Cluster", "source models steps seed"),
    Record(
        "workbench.ClusterResult",
        "workbench.analyses.cluster.result.ClusterResult",
        "analysis data models notices seconds",
        migrations=(migrations.in_turn(migrations.word_run_notices, migrations.keep_run_classes),),
    ),
    Record(
        "workbench.Clusters",
        "workbench.analyses.cluster.result.Clusters",
        "name configured partition objective internal projection views seconds error notices chosen",
        migrations=(migrations.share_model_notices,),
        take=take_with_plain_views,
    ),
    Record("workbench.Partition", "workbench.analyses.cluster.partition.Partition", "labels memberships"),
    Record("workbench.Projection", "workbench.analyses.cluster.result.Projection", "rows points shares"),
)

COMPARE = (
    Record(
        "workbench.Compare",
        "workbench.analyses.compare.request.Compare",
        "sources models steps seed validation",
    ),
    Record(
        "workbench.CompareResult",
        "workbench.analyses.compare.result.CompareResult",
        "analysis names models tables remarks seconds",
        migrations=(
            migrations.in_turn(migrations.word_comparison_remarks, migrations.keep_compared_classes),
        ),
    ),
    Record(
        "workbench.TableResult",
        "workbench.analyses.compare.result.TableResult",
        "name cells data tested notices error",
        migrations=(migrations.word_compared_table_notices,),
    ),
    Record(
        "workbench.ImportedScores", "workbench.analyses.compare.imported.ImportedScores", "path frame seconds"
    ),
)

RECOMMEND = (
    Record("workbench.Recommend", "workbench.analyses.recommend.request.Recommend", "source seed"),
    Record(
        "workbench.Recommendation",
        "workbench.analyses.recommend.result.Recommendation",
        "analysis data character knowledge ranking best_on_average distances notices seconds signal",
        migrations=(migrations.in_turn(migrations.word_run_notices, migrations.keep_run_classes),),
    ),
    Record(
        "workbench.Knowledge",
        "workbench.analyses.recommend.knowledge.Knowledge",
        "tables editions recipe record own",
        renamed={"own": "added_count"},
    ),
)

PREDICTOR = Record(
    "workbench.Predictor",
    "workbench.analyses.predict.predictor.Predictor",
    "title table rows options as_read edits trained ranges model gives_risks units years",
    migrations=(migrations.read_percent_as_fraction,),
    unstored="plugins",
)
"""The content of a model file. Its plugins are named in the file's header."""

PROJECT = Record(
    "workbench.Project",
    "workbench.store.project.Project",
    "runs data steps compared settings cells",
    unstored="notices",
)
"""The content of a project file. Its notices are found anew on opening."""

IN_MODELS = (PREDICTOR, *SCHEMAS, *FITTED_MODELS, *STAND_INS)
IN_PROJECTS = (
    PROJECT,
    *SCHEMAS,
    *TABLES,
    *PLUGINS,
    *SETTINGS,
    *PLUGIN_VIEWS,
    *TRIALS,
    MODEL_RESULT,
    *CLASSIFY,
    *CLUSTER,
    *COMPARE,
    *RECOMMEND,
)
