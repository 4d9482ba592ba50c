import Proofs.Halving
import Proofs.Vectors
/-! Proposition 3.1, items 1 and 2, and the mistake bound of Theorem 2.1. -/
open List

variable {α : Type} {n : Nat}

/-- For reasoning about a choice of parts without unfolding `subsets`. -/
theorem mem_subsets {C s : List α} {k} : s ∈ subsets C k ↔ s <+ C ∧ s.length = k := by
  fun_induction subsets C k generalizing s with
  | case1 => simp +contextual [iff_def]
  | case2 => simp +contextual
  | case3 c C k with_c without_c =>
    simp only [mem_append, mem_map, with_c, without_c, sublist_cons_iff]
    grind

/-- The factor C(t, k) of the total, by Pascal's rule. -/
theorem length_subsets (C : List α) (k) : (subsets C k).length = choose C.length k := by
  fun_induction subsets C k <;> simp_all [choose]

/-- For the size of each M_s: leaving `j` coordinates free gives 2^j vectors. -/
theorem length_spanOf (n U) : (spanOf n U).length = 2 ^ (range n).countP (· ∈ U) := by
  rw [spanOf, ← countP_eq_length_filter]
  induction n with
  | zero => simp [cube]
  | succ n ih =>
    have last (b) (g : BitVec n) : (∀ i < n + 1, (BitVec.cons b g).getLsbD i → i ∈ U) ↔
        (∀ i < n, g.getLsbD i → i ∈ U) ∧ (b → n ∈ U) := by
      simp only [Nat.forall_lt_succ_right, BitVec.getLsbD_cons]
      grind
    simp only [countP_cube, last, range_succ, countP_append]
    by_cases free : n ∈ U <;> simp_all <;> omega

/-- So parts may overlap: a coordinate that is listed twice or out of range adds nothing. -/
theorem length_spanOf_le (n U) : (spanOf n U).length ≤ 2 ^ U.length := by
  rw [length_spanOf, countP_eq_length_filter]
  exact Nat.pow_le_pow_right (by omega)
    (Nodup.length_le_of_subset (nodup_range.filter _) fun _ mem => by simp_all)

/-- Why the spaces cover PAR(k): at most `k` coordinates lie in some `k` of the parts. -/
theorem exists_parts (C : List (List Nat)) (k) (ones : List Nat) (few : ones.length ≤ k)
    (enough : k ≤ C.length) (held : ∀ i ∈ ones, i ∈ C.flatten) :
    ∃ s ∈ subsets C k, ∀ i ∈ ones, i ∈ s.flatten := by
  induction C generalizing k ones with
  | nil => exact ⟨[], by simp_all [mem_subsets], held⟩
  | cons c C ih =>
    by_cases all : k = C.length + 1
    · exact ⟨c :: C, by simp [mem_subsets, all], held⟩
    by_cases needed : ∃ i ∈ ones, i ∈ c
    · have : (ones.filter (· ∉ c)).length < ones.length :=
        length_filter_lt_length_iff_exists.2 (by simpa using needed)
      obtain ⟨s, mem, holds⟩ := ih (k - 1) (ones.filter (· ∉ c)) (by omega) (by grind) (by grind)
      exact ⟨c :: s, by grind [mem_subsets], by grind⟩
    · obtain ⟨s, mem, holds⟩ := ih k ones few (by grind) (by grind)
      exact ⟨s, by grind [mem_subsets], holds⟩

/-- For bounding both the dimension of a space and the total size of all of them. -/
theorem sum_map_le {l : List α} {a : α → Nat} {most} (le : ∀ i ∈ l, a i ≤ most) :
    (l.map a).sum ≤ l.length * most := by
  induction l with
  | nil => simp
  | cons i l ih =>
    rw [forall_mem_cons] at le
    simpa [Nat.succ_mul, Nat.add_comm] using Nat.add_le_add le.1 (ih le.2)

theorem Proof.subspaces_cover : Statement.subspaces_cover := by
  rintro n k t C enough ⟨rfl, small, held⟩
  constructor
  · intro f mem
    obtain ⟨s, chosen, holds⟩ := exists_parts C k ((range n).filter f.getLsbD)
      (countP_eq_length_filter ▸ mem_PAR.1 mem) enough (by grind)
    exact ⟨_, mem_map_of_mem chosen, mem_filter.2 ⟨mem_cube f, by grind⟩⟩
  · rw [M, map_map, ← length_subsets]
    refine sum_map_le fun s chosen => Nat.le_trans (length_spanOf_le ..) ?_
    obtain ⟨sublist, rfl⟩ := mem_subsets.1 chosen
    rw [length_flatten]
    exact Nat.pow_le_pow_right (by omega) (sum_map_le fun c mem => small c (sublist.subset mem))

/-- Keeps the learner in step with halving on the multiset of all the spaces' vectors. -/
theorem flatten_update (tie) (N : List (List (BitVec n))) (x y) :
    ((cover tie).update N x y).flatten = restrict dot N.flatten x y := by
  simp [cover, restrict]

theorem Proof.cover_is_weighted_halving : Statement.cover_is_weighted_halving := by
  intro n tie N f xs
  induction xs generalizing N with
  | nil => rfl
  | cons x xs ih =>
    simp only [Learner.mistakes, ih, flatten_update, halving_update]
    exact congrArg (· + _) (errs_congr (by simp [cover, halving, restrict, Function.comp_def]) _)

theorem Proof.target_stays_in_the_union : Statement.target_stays_in_the_union := by
  intro n k t C tie enough parts f mem xs
  have held := (subspaces_cover n k t C enough parts).1 f mem
  generalize M n k C = N at held
  induction xs generalizing N with
  | nil => exact held
  | cons x xs ih =>
    obtain ⟨Nₛ, listed, holds⟩ := held
    exact ih _ ⟨_, mem_map_of_mem listed, by simp [holds]⟩

/-- For passing from the total to the printed bound. -/
theorem le_two_pow_ceilLog2 (m) : m ≤ 2 ^ ceilLog2 m := by
  have := Nat.lt_log2_self (n := m - 1)
  unfold ceilLog2
  split <;> omega

theorem Proof.theorem_2_1 : Statement.theorem_2_1 := by
  intro n k t C tie enough parts f mem xs
  obtain ⟨held, total⟩ := subspaces_cover n k t C enough parts
  have held : f ∈ (M n k C).flatten := mem_flatten.2 (held f mem)
  rw [cover_is_weighted_halving]
  refine Nat.le_trans (mistakes_le_log2 Nat.one_pos (count_pos_iff.2 held) xs) ?_
  have nonempty := Nat.ne_of_gt (length_pos_of_mem held)
  rw [Nat.div_one, ← Nat.pow_le_pow_iff_right Nat.one_lt_two]
  calc _ ≤ (M n k C).flatten.length := Nat.log2_self_le nonempty
    _ ≤ choose t k * 2 ^ (k * ceilDiv n t) := length_flatten ▸ total
    _ ≤ 2 ^ ceilLog2 (choose t k) * 2 ^ (k * ceilDiv n t) :=
      Nat.mul_le_mul_right _ (le_two_pow_ceilLog2 _)
    _ ≤ 2 ^ coverBound n k t := by
      rw [← Nat.pow_add, Nat.pow_le_pow_iff_right Nat.one_lt_two, coverBound]
      omega

/-- For showing that the blocks hold every coordinate, and each only once. -/
theorem flatten_blocks {t} (pos : 1 ≤ t) : (blocks n t).flatten = range n := by
  have first (q L j) : ((range j).map fun j =>
      range' (j * q + min j L) (q + if j < L then 1 else 0)).flatten = range (j * q + min j L) := by
    induction j with
    | zero => simp
    | succ j ih =>
      rw [range_succ, map_append, flatten_append, ih, show (j + 1) * q + min (j + 1) L =
        j * q + min j L + (q + if j < L then 1 else 0) by grind]
      simp [range_add (n := j * q + min j L), range'_eq_map_range]
  rw [blocks, first, Nat.min_eq_right (Nat.le_of_lt (Nat.mod_lt _ pos)), Nat.div_add_mod]

theorem Proof.blocks_are_parts : Statement.blocks_are_parts := by
  refine fun n t pos => ⟨by simp [blocks], fun c mem => ?_, by simp [flatten_blocks pos]⟩
  obtain ⟨j, _, rfl⟩ := mem_map.1 mem
  rw [length_range', ceilDiv, Nat.le_div_iff_mul_le pos]
  grind [Nat.div_add_mod n t]
