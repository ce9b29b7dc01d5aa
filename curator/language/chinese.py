"""Lets rules that are written in simplified Chinese read traditional script too."""

# Each pair is a traditional character and its simplified form. Only those that some rule needs are here.
_PAIRS = """
    萬万 與与 專专 業业 兩两 嚴严 個个 箇个 臨临 為为 爲为 麼么 書书 於于 產产 僅仅 從从 倉仓 們们 優优 會会 傳传
    體体 餘余 側侧 脩修 儲储 關关 內内 寫写 決决 準准 憑凭 齣出 擊击 劃划 則则 剛刚 創创 刪删 別别 彆别 製制 辦办
    務务 動动 區区 韆千 昇升 陞升 單单 發发 髮发 變变 隻只 檯台 臺台 颱台 號号 閤合 後后 嚮向 嗎吗 啓启 啟启 員员
    迴回 團团 糰团 圖图 壞坏 塊块 處处 備备 復复 複复 覆复 夾夹 實实 審审 寬宽 對对 導导 將将 儘尽 盡尽 侷局 佈布
    帶带 幫帮 乾干 幹干 榦干 並并 併并 庫库 應应 廢废 開开 異异 棄弃 張张 彈弹 強强 噹当 當当 錄录 憶忆 誌志 態态
    總总 戲戏 戶户 纔才 執执 掃扫 護护 報报 擬拟 據据 數数 無无 舊旧 時时 顯显 暫暂 朮术 術术 機机 權权 條条 來来
    構构 標标 棧栈 欄栏 樣样 檔档 檢检 歡欢 畢毕 漢汉 溝沟 沒没 註注 潔洁 淺浅 測测 瀏浏 遊游 滾滚 點点 狀状 環环
    現现 電电 畫画 碼码 確确 祕秘 篩筛 簽签 籤签 簡简 類类 係系 繫系 約约 級级 線线 細细 終终 經经 結结 繞绕 給给
    絕绝 統统 繼继 續续 綴缀 緩缓 編编 縮缩 網网 腦脑 腳脚 範范 慮虑 補补 錶表 裝装 規规 視视 覽览 計计 認认 讓让
    記记 講讲 許许 設设 証证 證证 識识 訴诉 譯译 試试 話话 該该 詳详 語语 誤误 說说 請请 調调 謝谢 謹谨 敗败 賴赖
    轉转 輯辑 輸输 邊边 遷迁 過过 運运 還还 這这 進进 遠远 選选 遺遗 採采 釋释 裏里 裡里 鑑鉴 鑒鉴 鍾钟 鐘钟 鑰钥
    鉤钩 鈕钮 鐵铁 鋪铺 鎖锁 錯错 鏡镜 長长 閉闭 問问 間间 隊队 隨随 隱隐 麵面 頁页 項项 須须 鬚须 題题 顏颜 額额
    風风 駝驼 驗验
"""
_TO_SIMPLIFIED = {ord(pair[0]): pair[1] for pair in _PAIRS.split()}


def simplified(text: str) -> str:
    """Return the text as the rules read it. Every character keeps its position."""
    return text if text.isascii() else text.translate(_TO_SIMPLIFIED)
