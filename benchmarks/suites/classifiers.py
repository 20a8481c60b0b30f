"""Cross-validation beside Weka and a scikit-learn pipeline."""

from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from benchmarks.bench import LARGE, SIZES, SMALL, Bench
from benchmarks.markdown import table
from benchmarks.race import Race

TWICE = {SMALL: 2.0}
RACES = (
    Race("naive-bayes", "bayes.NaiveBayes", GaussianNB(), TWICE),
    Race("knn:k=3", "lazy.IBk -K 3", KNeighborsClassifier(3), TWICE, slow=((LARGE, "Weka"),)),
    Race("logistic", "functions.Logistic", LogisticRegression(max_iter=1000), TWICE, slow=((LARGE, "Weka"),)),
    Race("svm:kernel=linear", "functions.SMO", SVC(kernel="linear"), TWICE, slow=((LARGE, "Ours"),)),
)


def run(bench: Bench) -> str:
    return table([race.row(bench, size) for race in RACES for size in SIZES])
