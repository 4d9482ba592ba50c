import Proofs.Dimensions
import Proofs.Vectors
/-! The symmetries of the built-in classes, which shorten the enumerations for dimensions. -/
open List

variable {α : Type} {n : Nat}

/-- So that a renamed word is seen to be listed too. -/
theorem mem_words {letters w : List α} {k} :
    w ∈ words letters k ↔ w.length ≤ k ∧ ∀ a ∈ w, a ∈ letters := by
  induction k generalizing w <;> cases w <;> simp [words, *] <;> grind

/-- The same for literals and labelled rules. -/
@[simp] theorem mem_withBit {l : List α} {p} : p ∈ withBit l ↔ p.1 ∈ l := by
  obtain ⟨a, _ | _⟩ := p <;> simp [withBit]

/-- Each concept is written with variables, and renaming those gives the renamed concept. -/
theorem classes_renamed {k allowed label π} (permutes : (range n).map π ~ range n) :
    ∀ C ∈ [countingClass n allowed label, conjunctions n, decisionLists n k],
      ∀ c ∈ C, c ∘ rename π ∈ C := by
  have inRange i (lt : i < n) : π i < n := mem_range.1 (permutes.subset (mem_map_of_mem (by simpa)))
  have apart i j (_ : i < j) (_ : j < n) : π i ≠ π j := by
    have := pairwise_iff_getElem.1 (pairwise_map.1 (permutes.nodup_iff.2 nodup_range)) i j
    grind
  have reads (x : BitVec n) i (lt : i < n) : (rename π x).getLsbD i = x.getLsbD (π i) := by
    simp [rename, lt, -BitVec.getLsbD_eq_getElem]
  simp only [countingClass, conjunctions, decisionLists, forall_mem_cons, forall_mem_map]
  simp only [mem_map, mem_filter, mem_withBit, mem_words, mem_range, funext_iff, Function.comp,
    decide_eq_true_eq]
  refine ⟨fun w ⟨⟨_, lt⟩, nodup, _⟩ => ⟨w.map π, ⟨by grind, ?_, by simpa⟩, fun x => ?_⟩,
    fun w ⟨_, lt⟩ => ⟨w.map (Prod.map π id), by grind, fun x => ?_⟩,
    fun ⟨w, y⟩ ⟨_, lt⟩ => ⟨(w.map (Prod.map (Prod.map π id) id), y), by grind, fun x => ?_⟩, nofun⟩
  · exact pairwise_map.2 (nodup.imp_of_mem fun {i j} _ _ _ => by grind [apart i j, apart j i])
  · rw [countP_map, countP_congr fun i mem => by rw [Function.comp, ← reads x i (lt i mem)]]
  all_goals
    clear ‹w.length ≤ _›
    try clear ‹_ ∧ _›
    induction w <;> simp_all [-BitVec.getLsbD_eq_getElem, -Prod.forall]

theorem Proof.symmetric_classes : Statement.symmetric_classes := by
  refine ⟨fun _ _ _ _ _ => classes_renamed, fun X ρ V V' image => ⟨fun domain d tree => ?_, ?_⟩⟩
  · induction d generalizing V V' with
    | zero =>
      obtain ⟨c, mem⟩ := exists_mem_of_length_pos (two_pow_le_of_tree tree)
      simpa [hasTree] using ne_nil_of_mem (image c mem)
    | succ d ih =>
      obtain ⟨_, renamed, sides⟩ := hasTree_succ.1 tree
      obtain ⟨x, mem, rfl⟩ := mem_map.1 renamed
      exact hasTree_succ.2 ⟨x, mem, fun y => ih _ _ (by simp +contextual [image]) (sides y)⟩
  · intro xs shatters labels length
    obtain ⟨c, mem, fits⟩ := shatters labels (by simpa using length)
    exact ⟨_, image c mem, by simpa using fits⟩

/-- For moving a threshold to the first points: those below `a` come first. -/
theorem lt_iff_early {xs : List Nat} (sorted : xs.Pairwise (· < ·)) (a i) (lt : i < xs.length) :
    xs[i] < a ↔ i < xs.countP (· < a) := by
  induction sorted generalizing i with
  | nil => simp at lt
  | @cons x xs least _ ih =>
    have : ¬ x < a → xs.countP (· < a) = 0 := by grind [countP_eq_zero]
    cases i <;> grind

theorem Proof.homogeneous_classes : Statement.homogeneous_classes := by
  intro n C isClass c mem xs sub sorted
  have nodup : xs.Nodup := sorted.imp Nat.ne_of_lt
  have few (a) : xs.countP (· < a) < n + 1 := by
    grind [countP_le_length, nodup.length_le_of_subset sub]
  have early := lt_iff_early sorted
  suffices ∃ c' ∈ C, ∀ i (_ : i < xs.length), c' i = c xs[i] from
    this.imp fun _ ⟨mem, same⟩ => ⟨mem, ext_getElem (by simp) fun i _ lt => by
      simpa using same i (by simpa using lt)⟩
  simp only [pointClasses, mem_cons, not_mem_nil, or_false] at isClass
  obtain rfl | rfl | rfl := isClass
  · obtain ⟨a, _, rfl⟩ := mem_map.1 mem
    exact ⟨_, mem_map_of_mem (mem_range.2 (few a)), fun i lt => by grind [early a i lt]⟩
  · obtain ⟨a, _, mem⟩ := mem_flatMap.1 mem
    obtain ⟨b, _, rfl⟩ := mem_map.1 mem
    exact ⟨_, mem_flatMap_of_mem (mem_range.2 (few a)) (mem_map_of_mem (mem_range.2 (few b))),
      fun i lt => by grind [early a i lt, early b i lt]⟩
  · obtain ⟨a, inRange, rfl⟩ := mem_map.1 mem
    -- The index of a point that is not among `xs` is their number, and then a point is spare.
    have spare : xs.idxOf a < n := by
      by_cases among : a ∈ xs
      · grind [idxOf_lt_length_iff, nodup.length_le_of_subset sub]
      · grind [idxOf_le_length,
          (nodup_cons.2 ⟨among, nodup⟩).length_le_of_subset (cons_subset.2 ⟨inRange, sub⟩)]
    exact ⟨_, mem_map_of_mem (mem_range.2 spare), fun i lt => by
      grind [nodup.idxOf_getElem i lt]⟩

/-- For choosing a pivot: if a join has a 1 at `i`, so has a column in it. -/
theorem exists_bit {d i} {chosen : List (BitVec d)} (one : (chosen.foldr (· ^^^ ·) 0).getLsbD i) :
    ∃ c ∈ chosen, c.getLsbD i := by
  induction chosen <;> grind

/-- One step of elimination on the rows makes a column e_i, and keeps the other unit vectors. -/
theorem one_more_unit {d k i} {columns : List (BitVec d)} (all : JoinsGiveAll (· ^^^ ·) k columns)
    (lt : i < d) : ∃ T : BitVec d → BitVec d, JoinsGiveAll (· ^^^ ·) k (columns.map T) ∧
      BitVec.twoPow d i ∈ columns.map T ∧ ∀ v, v.getLsbD i = false → T v = v := by
  obtain ⟨chosen, sub, _, sum⟩ := all (BitVec.twoPow d i)
  obtain ⟨c, mem, one⟩ := exists_bit (i := i) (chosen := chosen) (by rw [sum]; simp [lt])
  let T (v : BitVec d) := if v.getLsbD i then v ^^^ (c ^^^ BitVec.twoPow d i) else v
  have bits (v j) : (T v).getLsbD j = (v.getLsbD j ^^ (v.getLsbD i && (c.getLsbD j ^^ i = j))) := by
    by_cases bit : v.getLsbD i <;> simp [T, bit, lt, -BitVec.getLsbD_eq_getElem]
  have linear (u v) : T (u ^^^ v) = T u ^^^ T v := BitVec.eq_of_getLsbD_eq fun j _ => by
    simp only [bits, BitVec.getLsbD_xor]
    grind
  have twice (v) : T (T v) = v := BitVec.eq_of_getLsbD_eq fun j _ => by simp [bits, one]
  refine ⟨T, fun v => ?_, mem_map.2 ⟨c, sub mem, by simp [T, one, ← BitVec.xor_assoc]⟩,
    fun v zero => by simp [T, zero]⟩
  obtain ⟨chosen, sub, few, sum⟩ := all (T v)
  refine ⟨chosen.map T, map_subset T sub, by simpa, ?_⟩
  rw [← twice v, ← sum]
  clear sub few sum
  induction chosen with
  | nil => simp [T]
  | cons c chosen ih => rw [map_cons, foldr_cons, foldr_cons, linear, ih]

/-- Why disjunctions need no elimination: a unit vector that is an OR of columns is one of them. -/
theorem unit_mem_of_or {d i} {chosen : List (BitVec d)} (lt : i < d)
    (join : chosen.foldr (· ||| ·) 0 = BitVec.twoPow d i) : BitVec.twoPow d i ∈ chosen := by
  have bits (j) : (chosen.foldr (· ||| ·) 0).getLsbD j = chosen.any (·.getLsbD j) := by
    clear join
    induction chosen <;> simp_all
  simp only [join, BitVec.getLsbD_twoPow] at bits
  obtain ⟨c, mem, one⟩ := any_eq_true.1 ((bits i).symm.trans (by simp [lt]))
  refine BitVec.eq_of_getLsbD_eq (x := c) (y := BitVec.twoPow d i) (fun j _ => ?_) ▸ mem
  have := bits j
  grind

theorem Proof.unit_columns : Statement.unit_columns := by
  intro d k columns join isJoin all
  simp only [mem_cons, not_mem_nil, or_false] at isJoin
  obtain rfl | rfl := isJoin
  · suffices ∀ done ≤ d, ∃ others : List (BitVec d), others.length = columns.length ∧
        JoinsGiveAll (· ^^^ ·) k others ∧ ∀ i < done, BitVec.twoPow d i ∈ others from
      this d (Nat.le_refl d)
    intro done le
    induction done with
    | zero => exact ⟨columns, rfl, all, nofun⟩
    | succ done ih =>
      obtain ⟨others, length, all, units⟩ := ih (by omega)
      obtain ⟨T, all, unit, keeps⟩ := one_more_unit all le
      refine ⟨others.map T, by simpa, all, Nat.forall_lt_succ_right.2 ⟨fun i lt => ?_, unit⟩⟩
      exact mem_map.2 ⟨_, units i lt, keeps _ (by simp; omega)⟩
  · refine ⟨columns, rfl, all, fun i lt => ?_⟩
    obtain ⟨chosen, sub, _, join⟩ := all (BitVec.twoPow d i)
    exact sub (unit_mem_of_or lt join)
