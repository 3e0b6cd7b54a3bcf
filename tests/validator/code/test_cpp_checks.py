import pytest

from tests.validator.drafts import findings, fixed, marked
from validator.catalogue import shipped_rulebook
from validator.engine import validate

KERNEL = "paddle/phi/kernels/cpu/shift_kernel.cc"
WHY = 'errors::InvalidArgument("The steps of shift are not valid.")'


def function(body, head="void Run()"):
    return f"{head} {{\n  {body}\n}}\n"


def reminded(text, path=KERNEL):
    return {reminder.convention for reminder in validate(path, text, shipped_rulebook()).reminders}


@pytest.mark.parametrize(
    ("written", "better"),
    [
        ("EQ(a > b, true", "GT(a, b"),
        ("EQ((n % 4 == 0), true", "EQ(n % 4, 0"),
        ("EQ(a < b, false", "GE(a, b"),
        ("NE(f(a, b) == c, true", "NE(f(a, b), c"),
        ("EQ(p != nullptr, true", "NOT_NULL(p"),
        ("NE(p, nullptr", "NOT_NULL(p"),
    ],
)
def test_the_specific_macro_is_offered_but_never_applied(written, better):
    text = function(f"PADDLE_ENFORCE_{written}, {WHY});")
    assert fixed(text, "cpp-enforce-macro", KERNEL) == function(f"PADDLE_ENFORCE_{better}, {WHY});")
    assert fixed(text, path=KERNEL, safe_only=True) == text


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("CHECK_LE(a, b);", "PADDLE_ENFORCE_LE"),
        ('LOG(FATAL) << "no";', "PADDLE_THROW"),
        (f"PADDLE_ENFORCE(a >= b, {WHY});", "PADDLE_ENFORCE_GE(a, b"),
        (f"PADDLE_ENFORCE(false, {WHY});", "PADDLE_THROW"),
        (f"PADDLE_ENFORCE_EQ(true, false, {WHY});", "PADDLE_THROW"),
        ("PADDLE_ENFORCE_EQ(a, b);", "no message"),
        ('PADDLE_THROW("The steps of shift are not valid.");', "no error type"),
        ('PADDLE_THROW(phi::errors::Fatal(""));', "too short"),
        ('PADDLE_THROW(errors::Fatal("步数不对"));', "English"),
        ('PADDLE_THROW(errors::Fatal("Expected two steps, but received d%.", n));', "differ in number"),
        ('PADDLE_THROW(errors::Fatal("Expected two steps, " "but received %ld", n));', "period"),
        ("auto* p = out->template mutable_data<T>(ctx.GetPlace());", "Alloc<T>(tensor)."),
        ("auto* p = out->mutable_data<U>(place_, md.size());", "dev_ctx.template Alloc<U>(tensor, md.size())."),
        ("auto* p = out->mutable_data(place, dtype, size);", "dev_ctx.Alloc(tensor, dtype, size)."),
        ("auto* p = out->mutable_data(place, dtype, stream);", "dev_ctx.Alloc(tensor, dtype)."),
        ("auto* p = out->mutable_data<T>({2, 3}, place);", "Resize the tensor"),
        ("platform::CUDAPlace place;", "phi::GPUPlace"),
        ("int* p = new int[4]; Fill(p); delete[] p;", "raw pointer"),
        ("auto* p = new Plan; p->Fill(); plan_.reset(p);", "raw pointer"),
        ("for (std::string name : names) Print(name);", "const reference"),
    ],
)
def test_one_fault_gives_one_finding(body, advice):
    (finding,) = findings(function(body), path=KERNEL)
    assert advice in finding.message.en


@pytest.mark.parametrize(
    "body",
    [
        '// CHECK(a); out->mutable_data<T>(place);\n  Print("CHECK(a); paddle::platform::float16");',
        f"PADDLE_ENFORCE_EQ(x.initialized(), true, {WHY});",
        f"PADDLE_ENFORCE_EQ(a > 0 && a < 4, true, {WHY});",
        f"PADDLE_ENFORCE_EQ(x.Is<Plan>(), true, {WHY});",
        f"PADDLE_ENFORCE_EQ((std::is_same<A, B>::value), true, {WHY});",
        f"PADDLE_ENFORCE_EQ(a.type() == typeid(int), true, {WHY});",
        "PADDLE_ENFORCE_GPU_SUCCESS(cudaFree(p));",
        'PADDLE_THROW(errors::NotFound("%s is not found.", name));',
        'PADDLE_THROW(errors::External("The driver refused the call: %s", why));',
        'PADDLE_THROW(errors::Fatal("The pool is 100%% full, at %.2lf MB.\\n", Size<A, B>()));',
        "PADDLE_THROW(errors::Fatal(Describe(x)));",
        "proto->mutable_data()->Add(1); array.mutable_data(0);",
        "cutlass::platform::complex<float> z; paddle::framework::proto::VarType type;",
        "auto plan = std::make_shared<Plan>(); plan->Fill(); Keep(plan);",
        "auto* p = new Plan; Keep(std::unique_ptr<Plan>(p));",
        "auto* p = new Plan; data_ = p; deleter_ = [p]() { delete p; };",
        "static auto plan = std::make_shared<Plan>(); plan->Fill();",
    ],
)
def test_sound_code_passes(body):
    assert findings(function(body), path=KERNEL) == []


@pytest.mark.parametrize(
    "head", ["template <typename T>\n__global__ void Run(Tensor x)", "HOSTDEVICE inline int Run()"]
)
def test_only_device_functions_may_use_the_bare_macro(head):
    body = 'if (n) { PADDLE_ENFORCE(n > 0, "bad"); }'
    text = function(body, head) + function(f"Run<T><<<grid, block, 0, stream>>>(x);\n  {body}", "void Launch()")
    assert [finding.region.line for finding in findings(text, path=KERNEL)] == [text.count("\n") - 1]
    assert findings(body, path=KERNEL) == []


def test_a_file_may_define_a_check_macro_of_its_own():
    assert findings("#define CHECK(call) Report(call)\n" + function("CHECK(Start());"), path=KERNEL) == []


@pytest.mark.parametrize(
    ("parameter", "body", "is_fault"),
    [
        ("const std::vector<int> v", "", True),
        ("phi::DenseTensor v", "Print(v.dims());", True),
        ("std::vector<int> v", "Print(v[0]);", True),
        ("std::vector<int>& v", "v.clear();", True),
        ("const std::vector<int>& w", "const std::vector<int> v = w;", True),
        ("const std::vector<int>& w", "std::vector<int> v = w; v[0] = 1;", False),
        ("std::vector<int>& v /* NOLINT */", "v.clear();", False),
        ("std::vector<int> v", "v[0] += 1; Print(v);", False),
        ("std::vector<int> v", "std::sort(v.begin(), v.end());", False),
        ("std::vector<int> v", "for (auto& n : v) ++n;", False),
        ("std::string v", "name_ = std::move(v);", False),
        ("std::string v", "Trim(&v);", False),
        ("std::vector<DenseTensor*> v", "Print(v.size());", False),
        ("std::vector<int>::iterator v", "Print(v);", False),
    ],
)
def test_costly_copies_and_mutable_references(parameter, body, is_fault):
    assert len(findings(function(body, f"void Run({parameter})"), "cpp-const-ref", KERNEL)) == is_fault


@pytest.mark.parametrize("head", ["void Run(std::string v) override", "Tensor& add_(Tensor& v)"])
def test_a_signature_that_is_not_free_to_change_passes(head):
    assert findings(f"struct A : B {{\n{function('Print(v);', head)}}};", path=KERNEL) == []


@pytest.mark.parametrize(
    ("path", "rest", "count"),
    [
        (KERNEL, "", 1),
        ("shift.cc", "namespace phi {}", 1),
        ("paddle/fluid/shift.cc", "namespace phi {}", 0),
        ("shift.cc", "namespace phi { class Place; }\nnamespace paddle {}", 0),
    ],
)
def test_only_phi_is_kept_from_fluid(path, rest, count):
    assert len(findings(f'#include "paddle/fluid/framework/scope.h"\n{rest}', path=path)) == count


@pytest.mark.parametrize("top", ["#include <string>", '#include "paddle/extension.h"', "// Like paddle/phi does."])
def test_other_peoples_code_is_left_alone(top):
    text = function("CHECK(v.empty());", "void Run(std::string v)")
    assert findings(f"{top}\n{text}", path="src/run.cc") == []
    assert len(findings(f'#include "paddle/common/ddim.h"\n{text}', path="src/run.cc")) == 2


def test_columns_count_characters():
    assert marked(function('/* 步数😀 */ Print("é"); CHECK(a);'), "cpp-enforce-macro", KERNEL) == ["CHECK"]


ROLES = """\
std::vector<std::shared_ptr<Role>> Layout::Roles() const {
  std::vector<std::shared_ptr<Role>> roles(rank_);
  for (int axis : cut_axes_) {
    PADDLE_ENFORCE_LT(axis, rank_, errors::OutOfRange("Split axis %d is outside the mesh.", axis));
    roles[axis] = std::make_shared<Cut>(axis);
  }
  for (const auto& sum : pending_) {
    PADDLE_ENFORCE_LT(sum.first, rank_, errors::OutOfRange("Partial axis %d is outside the mesh.", sum.first));
    roles[sum.first] = std::make_shared<Pending>(sum.second);
  }
  return roles;
}
"""
BOTH = {"cpp-ownership-minimal", "cpp-validate-exclusive-state"}


@pytest.mark.parametrize("lines", [slice(None), slice(8), slice(2, 9)], ids=str)
@pytest.mark.parametrize("mark", ["", "+"])
def test_a_pasted_hunk_brings_both_reminders(lines, mark):
    assert reminded("".join(mark + line for line in ROLES.splitlines(keepends=True)[lines]), path="") == BOTH


def test_two_checked_indices_into_one_result_are_a_cue_whatever_they_are_called():
    text = ROLES.replace("Split", "Row").replace("Partial", "Column")
    assert reminded(text) == BOTH
    looked_first = text.replace("    roles[sum", "    Refuse(roles[sum.first]);\n    roles[sum")
    assert reminded(looked_first) == {"cpp-ownership-minimal"}


@pytest.mark.parametrize(
    "text",
    [
        "// The planner keeps these alive.\n" + ROLES,
        function("plan_ = std::make_shared<Plan>(); return plan_;", "std::shared_ptr<Plan> Get()"),
        function("Keep(std::make_shared<Plan>());"),
    ],
)
def test_sharing_with_a_reason_or_a_second_owner_brings_no_reminder(text):
    assert "cpp-ownership-minimal" not in reminded(text)


def test_a_doubtful_error_type_is_a_reminder():
    text = function('PADDLE_THROW(errors::InvalidArgument("Sparse shift is not implemented."));')
    assert (findings(text, path=KERNEL), reminded(text)) == ([], {"cpp-error-message"})


@pytest.mark.parametrize(("check", "advice"), [("CHECK(n > 0);", "PADDLE_ENFORCE_GT(n, 0"), ("CHECK(false);", "THROW")])
def test_a_bare_check_is_told_the_specific_macro(check, advice):
    (finding,) = findings(function(check), path=KERNEL)
    assert advice in finding.message.en


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("auto* plan = new Plan(); plan->Run();", ["plan"]),
        ("static auto* plan = new Plan(); plan->Run();", []),
        ("auto* plan = new Plan(); plan->Run(); Adopt(plan);", []),
    ],
)
def test_a_raw_new_that_nobody_takes_over(body, expected):
    assert marked(function(body), "cpp-ownership-minimal", KERNEL) == expected
