"""What to try for an input, going by the name of its parameter or variable. PyTorch decides which try is valid."""

import re
from typing import NamedTuple

from equivalence.inside.values import KINDS


class Role(NamedTuple):
    """`forms` are kinds of tensor, "any" for the kind that all plain tensors share, or Python source.

    `shapes` names the shapes to try first.
    """

    forms: tuple[str, ...]
    shapes: tuple[str, ...] = ()
    is_known: bool = True

    @property
    def scalars(self) -> list[str]:
        return [form for form in self.forms if not is_tensor(form)]


def is_tensor(form: str) -> bool:
    return form == "any" or form in KINDS


_ANY = ("any",)
_DTYPES = tuple(f'make_dtype("{name}")' for name in ("float64", "float32", "int32", "int64"))
_BATCHES = (
    "[np.array([0.5, 2.0], 'float32'), np.array([-1.0, 3.0], 'float32')]",
    "[3, 1, 2]",
    "[{'a': np.array([0.5, 2.0], 'float32')}, {'a': np.array([-1.0, 3.0], 'float32')}]",
)
# Scalars avoid 0 and 1, with which a forgotten factor or offset would not show.
_ROLES = {
    r"dim|axis|axes|dims": Role(("1", "0", "-1", "(0, 1)")),
    r"(dim|axis)0|start_(dim|axis)|start|offset|diagonal|correction": Role(("0", "1")),
    r"(dim|axis)[12]": Role(("1", "0", "2")),
    r"(end|stop)(_dim|_axis)?|length|step|stride|repeats|chunks|sections|k|shifts?|decimals": Role(("2", "1")),
    r"alpha|scale|lambd|threshold|maxnorm|margin|gamma|delta|std|negative_slope": Role(("0.7", "positive", "3")),
    r"beta|mean|value|val|fill_value|scalar|nan": Role(("1.5", "2", "any")),
    r"min|min_val|low|neg|neginf": Role(("-0.5", "1", "any")),
    r"max|max_val|high|pos|posinf": Role(("1.25", "5", "any")),
    r"p|q|ord|prob|momentum|dropout": Role(("2", "0.3", "3", "probability")),
    r"eps|epsilon|[ra]?tol|rcond": Role(("0.001",)),
    r"n|m|N|M|steps|bins|n_fft|window_length|num_samples|num_rows|seed": Role(("5", "8", "2")),
    r"(num|in|out|in1|in2)_(features|channels|classes|embeddings)|(input|hidden)_size|\w+_dim": Role(("3", "4")),
    r"d_model|dim_feedforward": Role(("4", "8")),
    r"nhead|num_heads|num_layers|kernel_size|(up|down)?scale_factor|output_size": Role(("2",)),
    r"groups|num_groups|padding|dilation": Role(("1",)),
    r"s|size|shape|sizes|reps|normalized_shape": Role(("(2, 4)", "(3, 3)", "(9,)", "4")),
    r"pad": Role(("(1, 2)", "(1, 2, 0, 1)")),
    r"norm": Role(('"ortho"', '"forward"', '"backward"')),
    r"reduction": Role(('"mean"', '"sum"', '"none"')),
    r"rounding_mode": Role(('"floor"', '"trunc"', "None")),
    r"UPLO": Role(('"L"', '"U"')),
    r"keepdims?|upper|descending|largest|unbiased|right|left|transpose|unitriangular|inplace|training|affine|stable"
    r"|sorted|size_average|reduce|hermitian|non_blocking|periodic|equal_nan|requires_grad|(is|return)_\w+": Role(
        ("True", "False")
    ),
    r"dtype|dst_type|from_?|to": Role(_DTYPES),
    r"device": Role(('"cpu"',)),
    r"buffer": Role(("bytearray(range(8))",)),
    r"model|module|net|layer": Role(("make_layer()",), is_known=False),
    r"arr|array|ndarray|np_\w+": Role(("np.array([[0.5, -1.0], [2.0, 3.5]], 'float32')", "np.array([3, 1, 2])")),
    r"grid": Role(_ANY, ("grid",)),
    r"probs": Role(("probability",)),
    r"rate|concentration\d?": Role(("positive",)),
    r"batch": Role(_BATCHES, is_known=False),
    r"tensors|inputs|matrices|seq|xs": Role(("several", "any")),
    r"index|indices|idx|ids?": Role(("index", "1"), ("last",)),
    r"sorter": Role(("order",)),
    r"sorted_sequence|boundaries": Role(("sorted",), ("same", "last")),
    r"(LU_)?pivots": Role(("pivots",), ("without_last",)),
    r"mask|condition|cond|\w+_mask": Role(("mask", "any")),
    r"weight|pos_weight|w|var|running_var": Role(("positive", "any")),
    r"bias|running_mean|vec\d?|tau": Role(_ANY, ("last", "channel")),
    r"mat\d?|matrix": Role(_ANY, ("matrix",)),
    r"batch\d": Role(_ANY, ("batch",)),
    r"(loc|x|y|z|a|b|c|t|u|v|A|B|input|inp|other|tensor|data|src|source|values|exponent|logits?|h|hx|tgt|memory"
    r"|query|key|value|anchor|positive|negative|actual|expected|log_input|log_probs|LU|LU_data)\d?": Role(_ANY),
}
# PyTorch takes any number for most losses' targets, so it cannot be left to reject the meaningless ones.
_TARGETS = {
    r"binary|bce|kl_?div|multi_?label_?soft": ("probability",),
    r"cross_?entropy|nll_?loss|multi_?(label_?)?margin": ("index", "probability"),
    r"margin|embedding": ("sign",),
}
_UNKNOWN = Role(_ANY, is_known=False)


def role_of(name: str, parameter: str, code: str) -> Role:
    for word in (parameter, name):
        if re.fullmatch(r"targets?|labels?", word):
            forms = next((forms for loss, forms in _TARGETS.items() if re.search(loss, code, re.IGNORECASE)), _ANY)
            return Role((*forms, "any"), ("without_channel",) if forms[0] == "index" else ())
        if role := next((role for pattern, role in _ROLES.items() if re.fullmatch(pattern, word)), None):
            return role
    return _UNKNOWN
