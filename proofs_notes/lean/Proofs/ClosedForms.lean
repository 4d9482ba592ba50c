import Proofs.Cover
import Proofs.Pairs
/-! The total weights of the built-in priors. -/
open List

/-- The sum, over the choices of `k` of these sizes, of 2 to their total. -/
def choices : List Nat → Nat → Nat
  | _, 0 => 1
  | [], _ + 1 => 0
  | size :: sizes, k + 1 => 2 ^ size * choices sizes k + choices sizes (k + 1)

/-- The total depends on the parts only through their sizes. -/
theorem sum_subsets (C : List (List Nat)) (k) :
    ((subsets C k).map fun s => 2 ^ s.flatten.length).sum = choices (C.map length) k := by
  fun_induction subsets C k <;> simp_all [choices, Function.comp_def, Nat.pow_add, sum_map_mul]

/-- The base of the next induction: with equal sizes every choice counts the same. -/
theorem choices_equal (q t k) : choices (replicate t q) k = choose t k * 2 ^ (k * q) := by
  fun_induction choose t k <;> simp_all [choices, replicate_succ]
  simp only [Nat.add_mul, Nat.one_mul, Nat.pow_add]
  ac_rfl

/-- With `L` larger blocks and `S` smaller, group the choices by how many larger they take. -/
theorem choices_unequal (q L S k) : choices (replicate L (q + 1) ++ replicate S q) k =
    ((range (k + 1)).map fun j => choose L j * choose S (k - j) * 2 ^ (k * q + j)).sum := by
  induction L generalizing k with
  | zero => simp [choices_equal, range_succ_eq_map, Function.comp_def, choose, map_const']
  | succ L ih =>
    cases k with
    | zero => simp [choices]
    | succ k =>
      rw [replicate_succ, cons_append, choices, ih, ih, range_succ_eq_map (n := k + 1),
        ← sum_map_mul]
      simp only [map_cons, sum_cons, map_map, choose_zero]
      rw [Nat.add_left_comm, ← sum_map_add]
      refine congrArg (_ + sum ·) (map_congr_left fun j _ => ?_)
      simp only [Function.comp_def, choose, Nat.succ_eq_add_one, Nat.add_sub_add_right, Nat.add_mul,
        Nat.pow_add, Nat.one_mul]
      grind

/-- For applying that to the product's blocks, of which the first n mod t are one longer. -/
theorem sizes_of_blocks {n t} (pos : 1 ≤ t) :
    (blocks n t).map length = replicate (n % t) (n / t + 1) ++ replicate (t - n % t) (n / t) := by
  have := Nat.mod_lt n pos
  refine ext_getElem (by simp [blocks]; omega) fun j _ _ => ?_
  simp only [blocks, getElem_map, getElem_range, length_range', getElem_append, getElem_replicate,
    length_replicate]
  split <;> rfl

/-- So the chosen blocks repeat no coordinate, as the next lemma needs. -/
theorem flatten_sublist {s C : List (List Nat)} (sub : s <+ C) : s.flatten <+ C.flatten := by
  induction sub with
  | slnil => exact .slnil
  | cons c _ ih => exact sublist_append_of_sublist_right ih
  | cons_cons c _ ih => exact ih.append_left c

/-- The exact size of each M_s, where Theorem 2.1 needs only a bound. -/
theorem length_spanOf_sublist {n U} (sub : U <+ range n) : (spanOf n U).length = 2 ^ U.length := by
  rw [length_spanOf, countP_eq_length_filter]
  refine congrArg _ (Perm.length_eq ?_)
  refine (perm_ext_iff_of_nodup (nodup_range.filter _) (nodup_range.sublist sub)).2 fun i => ?_
  simpa using fun mem => mem_range.1 (sub.subset mem)

theorem Proof.closed_forms : Statement.closed_forms := by
  refine fun n k => ⟨length_cube n, length_PAR n k, length_pairs n k,
    fun le _ => least_pair_weight le, length_spanOf n, fun t pos enough => ⟨fun f mem => ?_, ?_⟩⟩
  · exact mem_flatten.2 ((subspaces_cover n k t _ enough (blocks_are_parts n t pos)).1 f mem)
  rw [← choices_unequal, ← sizes_of_blocks pos, ← sum_subsets, length_flatten, M, map_map]
  refine congrArg _ (map_congr_left fun s chosen => length_spanOf_sublist ?_)
  exact flatten_blocks pos ▸ flatten_sublist (mem_subsets.1 chosen).1
