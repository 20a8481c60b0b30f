"""The table of the built-in plugins' stored records. Each constant is the `saved_types` of a plugin.

`workbench.store.records` says how to change a class that is listed here.
"""

from workbench.registry import Record, Retired, Substitute
from workbench_plugins.saved import stand_ins, version_1

ESTIMATORS = "workbench_plugins.estimators"
STAND_INS = "workbench_plugins.saved.stand_ins"
FITTED = "n_features_in_ classes_"
"""What every classifier learns."""
MIXED = f"{FITTED} label_counts label_counts_"
"""What a classifier of numeric and nominal columns holds."""
CODED = f"{MIXED} decimals decimals_ extra_decimals_ fill_ lowest_ lengths_ flattened_"
"""What a classifier of rows that are coded as bits holds."""
STANDARDISED = "n_features_in_ centre_ scale_"
"""What a regressor of a standardised outcome learns."""

# Our classifiers

TREES = Record("workbench_plugins.Trees", f"{ESTIMATORS}.trees.flat.Trees", "nodes class_shares roots")
C45 = (
    Record(
        "workbench_plugins.C45",
        f"{ESTIMATORS}.trees.c45.C45",
        f"{MIXED} confidence least pruning raising declared_classes trees_",
    ),
    TREES,
)
RANDOM_FOREST = (
    Record(
        "workbench_plugins.RandomForest",
        f"{ESTIMATORS}.trees.forest.RandomForest",
        f"{MIXED} trees criterion attributes depth leaf bootstrap balanced random_state trees_ feature_importances_",
    ),
    TREES,
)
NAIVE_BAYES = (
    Record(
        "workbench_plugins.NaiveBayes",
        f"{ESTIMATORS}.naive_bayes.NaiveBayes",
        f"{MIXED} smoothing prior_ mean_ varies_ variance_ log_frequency_",
    ),
)
DISCRIMINANT = (
    Record(
        "workbench_plugins.LinearDiscriminant",
        f"{ESTIMATORS}.discriminant.LinearDiscriminant",
        f"{FITTED} shrinkage coef_ intercept_",
    ),
)
PERCEPTRON = (
    Record(
        "workbench_plugins.MultilayerPerceptron",
        f"{ESTIMATORS}.mlp.MultilayerPerceptron",
        f"{FITTED} hidden activation optimizer rate momentum batch epochs l2 early_stopping validation patience "
        "preset random_state centre_ scale_ sizes_ weights_ losses_",
    ),
)
SEQUENCE_NETWORK = (
    Record(
        "workbench_plugins.SequenceNetwork",
        f"{ESTIMATORS}.deep.SequenceNetwork",
        f"{FITTED} architecture units width rate batch epochs validation random_state losses_ accuracies_ weights_",
    ),
)
STAC = (
    Record(
        "workbench_plugins.Stac", f"{ESTIMATORS}.stac.Stac", f"{CODED} margin vote labels_ patterns_ radius_"
    ),
)
LERNMATRIX = (
    Record(
        "workbench_plugins.Lernmatrix", f"{ESTIMATORS}.memories.Lernmatrix", f"{CODED} sizes_ sorted_codes_"
    ),
)
CORRELOGRAPH = (
    Record("workbench_plugins.Correlograph", f"{ESTIMATORS}.memories.Correlograph", f"{CODED} highest_"),
)
TLBO = (
    Record(
        "workbench_plugins.TlboClassifier",
        f"{ESTIMATORS}.centres.classifier.TlboClassifier",
        f"{FITTED} fuzziness learners generations teaching_factor random_state fuzziness_ owners_ centres_ history_",
    ),
)
VOTE = (
    Record(
        "workbench_plugins.Vote",
        f"{ESTIMATORS}.ensembles.Vote",
        f"{FITTED} label_counts_ members voting members_",
    ),
)
STACK = (
    Record(
        "workbench_plugins.Stack",
        f"{ESTIMATORS}.ensembles.Stack",
        f"{FITTED} label_counts_ members final folds random_state members_ final_",
    ),
)

# scikit-learn's classifiers. The core's table has its SVMs and its gradient boosting, which need no entry here.

MAJORITY = (
    Substitute("sklearn.dummy.DummyClassifier", stand_ins.class_shares_of),
    Record("workbench_plugins.ClassShares", f"{STAND_INS}.ClassShares", "classes_ shares"),
    Retired("sklearn.DummyClassifier", version_1.read_dummy),
)
LOGISTIC = (
    Substitute("sklearn.linear_model.LogisticRegression", stand_ins.log_odds_of),
    Record("workbench_plugins.LogOdds", f"{STAND_INS}.LogOdds", "classes_ coef_ intercept_"),
    Retired("sklearn.LogisticRegression", version_1.read_logistic),
)
NEIGHBOURS = (
    Substitute("sklearn.neighbors.KNeighborsClassifier", stand_ins.neighbours_of),
    Record("workbench_plugins.Neighbours", f"{STAND_INS}.Neighbours", "X y k votes distance"),
    Retired("sklearn.KNeighborsClassifier", version_1.read_neighbours),
)
DECISION_TREE = Record("workbench_plugins.DecisionTree", f"{STAND_INS}.DecisionTree", "nodes class_shares")
ADABOOST = (
    Substitute("sklearn.ensemble.AdaBoostClassifier", stand_ins.voting_trees_of),
    Record("workbench_plugins.VotingTrees", f"{STAND_INS}.VotingTrees", "classes_ trees weights"),
    DECISION_TREE,
    Retired("sklearn.AdaBoostClassifier", version_1.read_adaboost),
    Retired("sklearn.DecisionTreeClassifier", version_1.read_tree),
)
EXTRA_TREES_OF_VERSION_1 = (
    Retired("sklearn.ExtraTreesClassifier", version_1.read_extra_trees),
    Retired("sklearn.ExtraTreeClassifier", version_1.read_tree),
)
EXTRA_TREES = (
    Substitute("sklearn.ensemble.ExtraTreesClassifier", stand_ins.averaged_trees_of),
    Record("workbench_plugins.AveragedTrees", f"{STAND_INS}.AveragedTrees", "classes_ trees"),
    DECISION_TREE,
    *EXTRA_TREES_OF_VERSION_1,
)

# Regressors

MEAN = (Record("workbench_plugins.Mean", f"{ESTIMATORS}.regression.Mean", STANDARDISED),)
LINEAR = (
    Record(
        "workbench_plugins.LinearRegression",
        f"{ESTIMATORS}.linear.LinearRegression",
        f"{STANDARDISED} method penalty random_state penalty_ input_means_ standard_coefficients_ "
        "standard_intercept_",
    ),
)
NUMBER_TREES = Record(
    "workbench_plugins.NumberTrees", f"{ESTIMATORS}.trees.flat.NumberTrees", "nodes answers roots"
)
NUMBER_FOREST = (
    Record(
        "workbench_plugins.NumberForest",
        f"{ESTIMATORS}.trees.number_forest.NumberForest",
        f"{STANDARDISED} label_counts label_counts_ trees cuts attributes depth leaf bootstrap random_state trees_ "
        "feature_importances_",
    ),
    NUMBER_TREES,
)
NUMBER_BOOSTING = (
    Record(
        "workbench_plugins.NumberBoosting",
        f"{ESTIMATORS}.trees.boosting.NumberBoosting",
        f"{STANDARDISED} trees rate leaves leaf random_state trees_",
    ),
    NUMBER_TREES,
)
SUPPORT_VECTOR_REGRESSION = (
    Record(
        "workbench_plugins.SupportVectorRegression",
        f"{ESTIMATORS}.support_vectors.SupportVectorRegression",
        f"{STANDARDISED} kernel C gamma degree coef0 epsilon gamma_ support_vectors_ vector_coefficients_ "
        "standard_intercept_",
    ),
)
NUMBER_PERCEPTRON = (
    Record(
        "workbench_plugins.NumberPerceptron",
        f"{ESTIMATORS}.mlp.NumberPerceptron",
        f"{STANDARDISED} hidden activation optimizer rate momentum batch epochs l2 early_stopping validation "
        "patience random_state sizes_ weights_ losses_",
    ),
)
NUMBER_NEIGHBOURS = (
    Substitute("sklearn.neighbors.KNeighborsRegressor", stand_ins.number_neighbours_of),
    Record("workbench_plugins.NumberNeighbours", f"{STAND_INS}.NumberNeighbours", "X y k votes distance"),
)

# Steps

PCA = (
    Substitute("sklearn.decomposition.PCA", stand_ins.components_of),
    Record("workbench_plugins.Components", f"{STAND_INS}.Components", "mean components"),
    Retired("sklearn.PCA", version_1.read_pca),
)
DISCRETIZE = (
    Record(
        "workbench_plugins.Discretizer", f"{ESTIMATORS}.discretizer.Discretizer", f"{MIXED} method bins cuts_"
    ),
)
SELECT = (
    Record(
        "workbench_plugins.TopColumns",
        f"{ESTIMATORS}.top_columns.TopColumns",
        "n_features_in_ k scores_",
        unstored="ranker",
        migrations=(version_1.without_ranker,),
    ),
    Retired("workbench_plugins.InformationGain", version_1.read_ranker),
    *EXTRA_TREES_OF_VERSION_1,
)
