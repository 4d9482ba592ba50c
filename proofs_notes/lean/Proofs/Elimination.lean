import Proofs.Halving
import Proofs.Vectors
/-! Proposition 3.1, item 3: the outcome of elimination gives the size of the space. -/
open List

variable {n : Nat} {rows : List (BitVec n × Bool)}

/-- A row's last 1, as in `reduce`. -/
def pivot (row : BitVec n × Bool) : Nat := row.1.toNat.log2

/-- Each row has a 1 at its pivot, where the later rows have 0. -/
def Triangular (rows : List (BitVec n × Bool)) : Prop :=
  (∀ row ∈ rows, row.1.getLsbD (pivot row)) ∧
    rows.Pairwise fun row later => later.1.getLsbD (pivot row) = false

/-- Whether `g` meets every equation. -/
def solves (g : BitVec n) (rows : List (BitVec n × Bool)) : Bool :=
  rows.all fun row => dot g row.1 == row.2

/-- For restating the theorem in terms of `solves`. -/
theorem survivors_eq (V) : survivors dot V rows = V.filter (solves · rows) := rfl

/-- For seeing which equations change when one coordinate is flipped. -/
theorem dot_unit (x : BitVec n) (i) : dot (BitVec.twoPow n i) x = x.getLsbD i := by
  have : weight (BitVec.twoPow n i &&& x) = (range n).countP fun j => j == i && x.getLsbD i :=
    countP_congr (by grind)
  cases bit : x.getLsbD i <;> simp [dot, this, bit, ← count_eq_countP]
  simp [BitVec.lt_of_getLsbD bit]

/-- For showing that two sets of solutions have the same size: adding a vector permutes the cube. -/
theorem countP_translate (p : BitVec n → Bool) (e) :
    (cube n).countP (fun g => p (g ^^^ e)) = (cube n).countP p := by
  refine countP_map.symm.trans (Perm.countP_eq p ?_)
  refine (perm_ext_iff_of_nodup ((nodup_cube n).map _ (by simp)) (nodup_cube n)).2 fun g => ?_
  simpa using ⟨g ^^^ e, by simp [BitVec.xor_assoc]⟩

/-- Flipping the first row's pivot flips that equation alone, so it keeps half of the rest. -/
theorem size_of_triangular (triangular : Triangular rows) :
    (cube n).countP (solves · rows) * 2 ^ rows.length = 2 ^ n := by
  induction rows with
  | nil => simp [solves, length_cube]
  | cons row rows ih =>
    obtain ⟨⟨one, ones⟩, zeros, later⟩ := triangular.imp forall_mem_cons.1 pairwise_cons.1
    have flipped (g) : solves (g ^^^ BitVec.twoPow n (pivot row)) (row :: rows) =
        (!(dot g row.1 == row.2) && solves g rows) := by
      simp only [solves, all_cons, dot_xor, dot_unit, one]
      congr 1
      · cases dot g row.1 <;> cases row.2 <;> rfl
      · exact Bool.eq_iff_iff.2 (by simp +contextual only [all_eq_true, zeros, Bool.xor_false])
    have half := countP_translate (solves · (row :: rows)) (BitVec.twoPow n (pivot row))
    have both : (cube n).countP (solves · rows) = (cube n).countP (solves · (row :: rows)) +
        (cube n).countP fun g => !(dot g row.1 == row.2) && solves g rows := by
      rw [countP_eq_countP_filter_add _ _ fun g => dot g row.1 == row.2]
      simp [countP_filter, solves, Bool.and_comm]
    simp only [flipped] at half
    rw [← ih ⟨ones, later⟩, both, half, length_cons, Nat.pow_succ]
    grind

/-- Why the reduced equation may be stored in place of the given one. -/
theorem reduce_keeps {g} (solved : solves g rows) (e : BitVec n × Bool) :
    (dot g (rows.foldl reduce e).1 == (rows.foldl reduce e).2) = (dot g e.1 == e.2) := by
  induction rows generalizing e with
  | nil => rfl
  | cons row rows ih =>
    simp only [solves, all_cons, Bool.and_eq_true, beq_iff_eq] at solved
    rw [foldl_cons, ih solved.2, reduce]
    split
    · rw [dot_comm, dot_xor, dot_comm row.1, solved.1, dot_comm]
      cases row.2 <;> cases e.2 <;> simp
    · rfl

/-- Why the system stays triangular: no later row sets a pivot that has been cleared. -/
theorem reduce_clears (triangular : Triangular rows) (e : BitVec n × Bool) :
    ∀ row ∈ rows, (rows.foldl reduce e).1.getLsbD (pivot row) = false := by
  induction rows generalizing e with
  | nil => nofun
  | cons row rows ih =>
    obtain ⟨⟨one, ones⟩, zeros, later⟩ := triangular.imp forall_mem_cons.1 pairwise_cons.1
    refine forall_mem_cons.2 ⟨?_, ih ⟨ones, later⟩ _⟩
    refine foldlRecOn (motive := fun e => e.1.getLsbD (pivot row) = false) rows reduce ?_ ?_
    · grind [reduce, pivot]
    · grind [reduce]

/-- One step keeps the system triangular, and has the solutions that it should. -/
theorem addEquation_spec (triangular : Triangular rows) (e) :
    match addEquation rows e with
    | none => ∀ g, solves g (rows ++ [e]) = false
    | some more => Triangular more ∧ ∀ g, solves g more = solves g (rows ++ [e]) := by
  have same (g) : solves g (rows ++ [e]) = solves g (rows ++ [rows.foldl reduce e]) := by
    have := @reduce_keeps n rows g
    grind [solves]
  have clear := reduce_clears triangular e
  simp only [same, addEquation]
  generalize rows.foldl reduce e = reduced at clear
  obtain ⟨x, z⟩ := reduced
  by_cases zero : x = 0#n
  · cases z <;> simp [zero, solves, triangular]
  have one : x.getLsbD (pivot (x, z)) := Nat.testBit_log2 (BitVec.toNat_ne.1 zero ∘ by simp)
  simp only [BitVec.ofNat_eq_ofNat, zero, if_false, implies_true, and_true]
  exact ⟨forall_mem_append.2 ⟨triangular.1, by simpa using one⟩,
    pairwise_append.2 ⟨triangular.2, by simp, by simpa using clear⟩⟩

/-- So does any number of steps. -/
theorem elimination_spec (triangular : Triangular rows) (equations) :
    match equations.foldlM addEquation rows with
    | none => ∀ g, solves g (rows ++ equations) = false
    | some more => Triangular more ∧ ∀ g, solves g more = solves g (rows ++ equations) := by
  induction equations generalizing rows with
  | nil => simpa
  | cons e equations ih =>
    have step := addEquation_spec triangular e
    have split (g) (a b : List (BitVec n × Bool)) :
        solves g (a ++ b) = (solves g a && solves g b) := all_append
    rw [foldlM_cons, append_cons]
    cases outcome : addEquation rows e <;> simp only [outcome] at step
    · exact fun g => by rw [split, step]; rfl
    · simpa only [split _ _ equations, step.2, Option.bind_eq_bind, Option.bind_some]
        using ih step.1

theorem Proof.elimination_gives_the_size : Statement.elimination_gives_the_size := by
  intro n equations
  have spec := elimination_spec (n := n) (rows := []) (by simp [Triangular]) equations
  simp only [survivors_eq]
  cases outcome : equations.foldlM addEquation [] <;> simp only [outcome, nil_append] at spec ⊢
  · simp [spec]
  · simpa [← spec.2, ← countP_eq_length_filter] using size_of_triangular spec.1
